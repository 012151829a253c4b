import ast
import hashlib
import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from card_games import KINDS, RandomCards
from known import exact_values
from random_games import RandomGame

from nashcheck.games import TooLargeError
from nashcheck.games.certificate import check_certificate, writer
from nashcheck.solvers import load_solution, solve

SAMPLES = Path(__file__).parents[2] / "samples"


def certificate_of(solution, folder):
    writer.write_certificate(folder / "a.certificate", solution.strategies)
    return json.loads((folder / "a.certificate").read_text())


def confirmed(certificate):
    check_certificate.check(certificate)
    return Fraction(certificate["lower"]), Fraction(certificate["upper"])


def rehashed(certificate):
    text = json.dumps(certificate["rules"], sort_keys=True)
    return certificate | {"rules_sha256": hashlib.sha256(text.encode()).hexdigest()}


def run_checker(folder, name):
    command = [sys.executable, "-I", "-S", "check_certificate.py", name]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def kuhn():
    return json.loads((SAMPLES / "kuhn-v1.certificate").read_text())


@pytest.fixture
def tree():
    return json.loads((SAMPLES / "matrix-v1.certificate").read_text())


def test_the_checker_is_short_and_stands_alone():
    source = Path(check_certificate.__file__).read_text()
    nodes = list(ast.walk(ast.parse(source)))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert imported <= sys.stdlib_module_names
    assert len(source.splitlines()) <= 200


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
    ):
        path.write_text(damaged)
        bad = run_checker(tmp_path, path.name)
        assert (bad.returncode, bad.stderr[:9]) == (1, "rejected:")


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


@pytest.mark.parametrize(
    ("game", "solver"),
    [("leduc", "cfr"), ("liars-dice:2v1,sides=4", "grow")]
    + [(RandomGame(seed), "cfr") for seed in range(12)],
)
def test_floats_certify_their_interval(game, solver, tmp_path):
    solution = solve(game, solver, gap=0.02)
    lower, upper = confirmed(certificate_of(solution, tmp_path))
    assert [lower, upper] == pytest.approx([solution.lower, solution.upper], abs=1e-4)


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
    ],
)
def test_a_changed_tree_certificate_is_rejected(tree, change, message):
    change(tree["rules"]["nodes"])
    with pytest.raises(ValueError, match=message):
        confirmed(rehashed(tree))
