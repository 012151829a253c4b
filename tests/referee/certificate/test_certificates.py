import ast
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from card_games import KINDS, RandomCards
from certificates import Unfolded, rehashed
from known import exact_values
from random_games import RandomGame

from nashcheck.games import TooLargeError, load_game
from nashcheck.games.tree.strategy import TreeStrategy
from nashcheck.referee.certificate import check_certificate, writer
from nashcheck.solvers import load_solution, solve

SAMPLES = Path(__file__).parents[2] / "samples"


def certificate_of(solution, folder):
    writer.write_certificate(folder / "a.certificate", solution.strategies)
    return json.loads((folder / "a.certificate").read_text())


def confirmed(certificate):
    check_certificate.check(certificate)
    return Fraction(certificate["lower"]), Fraction(certificate["upper"])


def run_checker(folder, name):
    command = [sys.executable, "-I", "-S", "check_certificate.py", name]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def kuhn():
    return json.loads((SAMPLES / "kuhn-v1.certificate").read_text())


@pytest.fixture
def tree():
    return json.loads((SAMPLES / "matrix-v1.certificate").read_text())


@pytest.fixture
def river():
    """Aces and a bluff against a bluff catcher, all in for the pot."""
    first = {"names": ["AsAh", "7s6s"], "weights": [1, 1], "cards": [["Ah", "As"], ["6s", "7s"]]}
    second = {"names": ["JsJh"], "weights": [1], "cards": [["Jh", "Js"]]}
    states = [
        {"player": 0, "moves": [["check", 1], ["allin", 2]], "default": "check"},
        {"strengths": 0, "pays": ["50", "-50", "0"]},
        {"player": 1, "moves": [["fold", 3], ["call", 4]], "default": "fold"},
        {"fold": "50"},
        {"strengths": 0, "pays": ["150", "-150", "0"]},
    ]
    strategies = [
        {"AsAh|": {"allin": "1"}, "7s6s|": {"check": "1/2", "allin": "1/2"}},
        {"JsJh|allin": {"fold": "1/2", "call": "1/2"}},
    ]
    return stating(25, [first, second], states, strategies, strengths=[[[10, 2], [9]]])


def stating(value, hands, states, strategies=({}, {}), **more):
    rules = {"hands": hands, "clashes": [], "states": states, **more}
    certificate = {"format": writer.FORMAT, "version": 1, "lower": str(value), "upper": str(value)}
    return rehashed(certificate | {"rules": rules, "strategies": list(strategies)})


def test_the_checker_stands_alone():
    source = Path(check_certificate.__file__).read_text()
    nodes = list(ast.walk(ast.parse(source)))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert {name.partition(".")[0] for name in imported} <= sys.stdlib_module_names


def test_the_published_checker_is_this_one():
    published = SAMPLES.parents[1] / "reports/atlas/certificates/check_certificate.py"
    assert published.read_text() == Path(check_certificate.__file__).read_text()


def test_version_1_samples_are_confirmed(kuhn, tree):
    assert confirmed(kuhn) == (Fraction(-1, 18),) * 2
    assert confirmed(tree) == (Fraction(1, 7),) * 2


def test_export_writes_a_checker_that_runs_by_itself(cli, tmp_path):
    path = tmp_path / "kuhn.certificate"
    assert cli("export", SAMPLES / "kuhn-v1.solution", path).code == 0
    good = run_checker(tmp_path, path.name)
    assert (good.returncode, good.stdout.split()[:4]) == (0, ["lower", "-1/18", "upper", "-1/18"])
    text = path.read_text()
    for damaged in (
        text.replace('"upper": "-1/18"', '"upper": "-1/17"'),
        text[:200],
        "[]",
        "[" * 10**6,
        text.replace('"lower"', '"upper": "0", "lower"'),
        text.replace('"version": 1', '"version": ' + "1" * 10**7),
    ):
        path.write_text(damaged)
        bad = run_checker(tmp_path, path.name)
        assert (bad.returncode, bad.stderr[:9]) == (1, "rejected:")


def test_the_verdict_names_the_rules_and_not_what_the_file_calls_them(kuhn, tmp_path):
    (tmp_path / "a.certificate").write_text(json.dumps(kuhn | {"game": "leduc"}))
    verdict = run_checker(Path(check_certificate.__file__).parent, tmp_path / "a.certificate")
    assert f"rules_sha256 {kuhn['rules_sha256']}\nconfirmed" in verdict.stdout
    assert "leduc" not in verdict.stdout


def test_a_game_alone_has_no_certificate(cli, tmp_path):
    outcome = cli("export", "kuhn", tmp_path / "kuhn.certificate")
    assert (outcome.code, list(tmp_path.iterdir())) == (2, [])
    assert "solve --save" in outcome.err


def test_too_many_probabilities_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "MAX_PROBABILITIES", 10)
    with pytest.raises(TooLargeError, match="limit is 10"):
        certificate_of(solve("kuhn"), tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        "liars-dice:1v1,sides=4,rule=normal",
        "liars-dice:2v1,sides=3,rule=joker",
        pytest.param("leduc", marks=pytest.mark.slow),
        pytest.param("liars-dice:2v1,sides=6,rule=normal", marks=pytest.mark.slow),
    ],
)
def test_published_values_are_confirmed(name, tmp_path):
    certificate = certificate_of(solve(name, exact=True), tmp_path)
    assert confirmed(certificate) == (exact_values()[name],) * 2


@pytest.mark.slow_cases("leduc-cfr")
@pytest.mark.parametrize(
    ("game", "solver"),
    [("leduc", "cfr"), ("liars-dice:2v1,sides=4", "grow")]
    + [(RandomGame(seed), "cfr") for seed in range(12)],
)
def test_floats_certify_their_interval(game, solver, tmp_path):
    solution = solve(game, solver, gap=0.02)
    lower, upper = confirmed(certificate_of(solution, tmp_path))
    assert [lower, upper] == pytest.approx([solution.lower, solution.upper], abs=1e-4)


@pytest.mark.slow_cases("two reveals", "one card")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2))])
def test_the_checker_and_the_referee_agree_on_games_with_cards(kind, seed, tmp_path):
    solution = solve(RandomCards(seed, **KINDS[kind]), "highs")
    lower, upper = confirmed(certificate_of(solution, tmp_path))
    assert [lower, upper] == pytest.approx([solution.value] * 2, abs=1e-6)


def test_a_stored_game_with_blockers_and_a_public_card(tmp_path):
    certificate = certificate_of(load_solution(SAMPLES / "public-v1.solution"), tmp_path)
    assert confirmed(certificate) == (Fraction(1, 2),) * 2
    chance = next(state for state in certificate["rules"]["states"] if "outcomes" in state)
    chance["outcomes"][0][3] = []
    with pytest.raises(ValueError, match="no distribution"):
        confirmed(rehashed(certificate))


def test_any_changed_payoff_is_rejected(kuhn):
    for state in kuhn["rules"]["states"]:
        for row in state.get("payoffs", ()):
            row[0], kept = "5", row[0]
            with pytest.raises(ValueError, match="rules have changed"):
                confirmed(kuhn)
            row[0] = kept
    assert confirmed(kuhn)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda c: c["strategies"][1]["Q|bet"].update(call="1/2"), "no distribution"),
        (lambda c: c["strategies"][1]["Q|bet"].update(call="-1", fold="2"), "no distribution"),
        (lambda c: c["strategies"][1]["Q|bet"].update(call="1/2", fold="1/2"), "stated upper"),
        (lambda c: c["strategies"][0].update({"K|": {"leave": "1"}}), "illegal move"),
        (lambda c: c.update(lower="-1/19"), "stated lower"),
        (lambda c: c.update(version=2), "unknown format"),
        (lambda c: c["rules"]["states"][-1].update(payoffs=[["9"] * 3] * 3), "stated"),
        (lambda c: c["rules"]["states"][1]["moves"].append(["again", 0]), "leads astray"),
        (lambda c: c["rules"]["states"][0].update(player=2), "nobody moves"),
        (lambda c: c["rules"]["states"][0].update(fold="1"), "one kind"),
        (lambda c: c["rules"]["hands"][0].update(weights=[1, -1, 1]), "negative"),
        (lambda c: c["rules"]["states"][0]["moves"].insert(0, ["bet", 5]), "'bet' is repeated"),
        (lambda c: c["rules"]["states"][0]["moves"].append(["check bet", 4]), "not one word"),
        (lambda c: c["rules"]["states"][0].update(default="raise"), "none of the moves"),
        (lambda c: c["rules"]["states"][0].update(player=False), "not a whole number"),
        (lambda c: c["rules"]["states"][0].update(rake="1"), "'rake' is unknown"),
        (lambda c: c["rules"]["states"][5].update(classes=[[0, 0, -1], [0] * 3]), "outside"),
        (lambda c: c["rules"]["hands"][0]["names"].append("A"), "3 entries, not 4"),
        (lambda c: c["rules"]["hands"][0].update(names=["J", "J", "K"]), "'J' is repeated"),
        (lambda c: c["rules"]["hands"][0].update(weights=[0, 0, 0]), "no two hands"),
        (lambda c: c["rules"]["clashes"].append([0, 0]), "is repeated"),
        (lambda c: c["rules"].update(nodes=[{"payoff": "0"}]), "one kind"),
        (lambda c: c["strategies"][0]["K|"].update(check="0e999999999"), "no exact number"),
        (lambda c: c["strategies"][0]["K|"].update(check="0/0"), "no exact number"),
        (lambda c: c["strategies"][0]["K|"].update(check="0" * 10**6), "longer than 100,000"),
        (lambda c: c["strategies"][0].update({"A|": {"bet": "1"}}), "no such hand"),
        (lambda c: c["strategies"][0].update({"K|check  bet": {"call": "1"}}), "no such history"),
        (lambda c: c["strategies"][0].update({"K|bet": {"call": "1"}}), "does not move"),
        (lambda c: c["strategies"][0].update({"\nconfirmed": {"bet": "1"}}), r"'\\nconfirmed'"),
        (lambda c: c["strategies"].append({}), "3 entries, not 2"),
        (lambda c: c.update(version=True), "unknown format"),
    ],
)
def test_a_changed_public_certificate_is_rejected(kuhn, change, message):
    change(kuhn)
    with pytest.raises(ValueError, match=message):
        confirmed(rehashed(kuhn))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda nodes: nodes[-1].update(payoff="9"), "stated"),
        (lambda nodes: nodes[1].update(infoset="seen"), "stated"),
        (lambda nodes: nodes[2].update(moves=nodes[1]["moves"]), "shares a child"),
        (lambda nodes: [nodes[n].update(player=0) for n in (1, 2)], "breaks recall"),
        (lambda nodes: nodes[1]["moves"].insert(0, ["1", 6]), "'1' is repeated"),
        (lambda nodes: nodes[2]["moves"].reverse(), "differ from those of its infoset"),
        (lambda nodes: nodes[3].update(payoff=3.0), "3.0 is no exact number"),
        (lambda nodes: nodes.append({"payoff": "0"}), "no move leads to it"),
        (lambda nodes: nodes[0].update(infoset="other"), "no such infoset"),
    ],
)
def test_a_changed_tree_certificate_is_rejected(tree, change, message):
    change(tree["rules"]["nodes"])
    with pytest.raises(ValueError, match=message):
        confirmed(rehashed(tree))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: r.update(strengths=[[["10", "2"], ["9"]]]), "'10' is not a whole number"),
        (lambda r: r.update(strengths=[[[10], [9]]]), "1 entries, not 2"),
        (lambda r: r.update(clashes=[["1", "0"]]), "'1' is not a whole number"),
        (lambda r: r.update(clashes=[[2, 1]]), "2 is no position"),
        (lambda r: r["states"][1].update(strengths=-1), "-1 is no position"),
        (lambda r: r["hands"][0].update(cards=["AsAh", "7s6s"]), "not a list"),
        (lambda r: r["hands"][1].update(cards=[["Js", "Js"]]), "'Js' is repeated"),
        (lambda r: r["hands"][1].update(cards=[list("abcdefg")]), "more than 6 cards"),
    ],
)
def test_a_changed_game_of_cards_is_rejected(river, change, message):
    assert confirmed(river) == (25, 25)
    change(river["rules"])
    with pytest.raises(ValueError, match=message):
        confirmed(rehashed(river))


def test_showdowns_and_folds_list_no_pair_of_hands():
    # A hundred million pairs. Hand n has the strength n, and shares a card with one opponent.
    count = 10_000
    names, ranks = [str(n) for n in range(count)], list(range(count))
    hands = {"names": names, "weights": [1] * count, "cards": [[name] for name in names]}
    states = [
        {"outcomes": [["show", "1/2", 1, [], []], ["fold", "1/2", 2, [], []]]},
        {"strengths": 0, "pays": ["3", "-1", "100"]},
        {"fold": "5"},
    ]
    assert confirmed(stating(3, [hands, hands], states, strengths=[[ranks, ranks]])) == (3, 3)


def chain_of_chance(length, ruled_out):
    """Two outcomes lead from each state to the next, so there are 2^length histories."""
    hands = {"names": [str(n) for n in range(length)], "weights": [1] * length}
    others = {"names": [""], "weights": [1]}
    states = [{"outcomes": ruled_out(n, n + 1, length)} for n in range(length)]
    return stating(1, [hands, others], [*states, {"fold": "1"}])


def test_histories_that_meet_again_are_valued_once():
    def coin(hand, after, _):
        return [["heads", "1/3", after, [], []], ["tails", "2/3", after, [], []]]

    assert confirmed(chain_of_chance(80, coin)) == (1, 1)


def test_a_state_may_lie_on_several_boards_but_not_on_too_many(monkeypatch):
    def hint(hand, after, count):
        following = (hand + 1) % count
        return [
            ["a", "1/2", after, [hand], []],
            ["b", "1/2", after, [following], []],
            ["c", "1/2", after, sorted(set(range(count)) - {hand, following}), []],
        ]

    small = chain_of_chance(4, hint)
    assert confirmed(small) == (Unfolded(small["rules"]).bound(0, {}),) * 2
    monkeypatch.setattr(check_certificate, "MOST_BOARDS", 100)
    with pytest.raises(ValueError, match="more than 100 boards"):
        confirmed(chain_of_chance(80, hint))


def test_a_rough_mix_of_many_moves_is_rounded_to_a_distribution(tmp_path):
    """Each 1/600 rounds up, and together they pass 1 by more than any one of them has."""
    game = load_game(np.eye(2)[np.arange(600) % 2])
    profile = TreeStrategy(game, 0, np.full(600, 1 / 600)), TreeStrategy(game, 1, np.eye(2)[0])
    writer.write_certificate(tmp_path / "a.certificate", profile)
    certificate = json.loads((tmp_path / "a.certificate").read_text())
    assert confirmed(certificate) == (pytest.approx(0.5, abs=1e-3), 1)
