"""A verdict counts independent methods, and no stated figure is believed."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from made_results import made, write_results

from nashcheck.compare.verdict import judge
from nashcheck.compare.verifying.value import Claim
from nashcheck.games import Decision, Terminal, load_game
from nashcheck.games.forms import form_of
from nashcheck.solvers import Answer, Solution, load_solution, solve
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.record import Run
from nashcheck.support.records import typed


def ran(solver, note=None, **figures):
    return made(solver=solver, run={"note": note, **figures}).run


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (ran("glop"), ran("auto", "by glop"), "measured"),
        (ran("glop"), ran("auto", "by cfr, then glop on its support"), "measured"),
        (ran("cfr:rule=dcfr"), ran("auto:threads=1", "by cfr"), "measured"),
        (ran("highs"), ran("auto", "by glop; highs is no part of it"), "agree"),
        (ran("mine.py:solve,step=1"), ran("./mine.py,step=2"), "measured"),
        (ran("mine.py:solve"), ran("mine.py:other"), "agree"),
    ],
)
def test_a_method_counts_once_under_any_name(first, second, verdict):
    assert judge([as_first_stored(first), as_first_stored(second)]).verdict == verdict


def as_first_stored(run):
    """Then only a run's name and note told its method."""
    stored = run.to_json()
    del stored["backend"], stored["method"]
    return typed(stored, Run)


@pytest.mark.slow_cases("leduc")
@pytest.mark.parametrize("name", ["kuhn", "openspiel:leduc_poker"])
def test_auto_does_not_agree_with_the_backend_that_it_picked(name):
    auto = solve(name).run
    assert judge([auto, solve(name, "glop:label=cbc").run]).verdict == "measured"
    assert judge([auto, solve(name, "highs:label=glop").run]).verdict == "agree"


def test_a_file_is_one_method_however_it_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = tmp_path / "mine.py"
    file.write_text("def solve(problem, *, gap, time_limit, step=1): ...\nother = solve")
    names = ("mine.py", "./mine.py:solve,step=2", f"{file},label=x", "mine.py:other")
    methods = [load_solver(name).new_run().method for name in names]
    assert methods == ["mine.py:solve"] * 3 + ["mine.py:other"]


@pytest.mark.parametrize("tolerance", [1e9, 0.5, float("inf"), float("nan"), -1])
def test_a_solver_cannot_excuse_itself(tolerance):
    def lenient(problem, *, gap, time_limit):
        return Answer(({}, {}), claimed=0.14, tolerance=tolerance)

    assert judge([solve("kuhn", lenient).run]).verdict == "disagree"


def test_a_solvers_own_tolerance_is_shown():
    def coarse(problem, *, gap, time_limit):
        return Answer(({}, {}), claimed=1e-4, tolerance=5e-4)

    found = judge([solve("rps", coarse).run, solve("rps", "highs").run])
    assert (found.verdict, found.sentence[-14:]) == ("agree", "coarse 0.0005.")


def test_a_stored_fraction_must_lie_within_the_bounds():
    assert judge([ran("a", exact=Fraction(1, 2)), ran("b")]).verdict == "disagree"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        *((c, "holds") for c in ["-11%", "\u221211 %", "-11.1%", "-11%...", "-11e-2", "-1e-1"]),
        *((c, "holds") for c in [np.float32(-0.111), np.float64(-1 / 9), "-1/9", "-0,11"]),
        *((c, "refuted") for c in ["-12%", "-11.0%", "11%", "0", "-11/100", np.float32(-0.112)]),
    ],
)
def test_a_value_is_judged_to_the_digits_given(claim, verdict):
    ninth = ran("a", lower=-0.2, upper=0.0, exact=Fraction(-1, 9))
    assert Claim.of(claim).verdict(ninth) == verdict


def saved(path, game, mixes=({}, {}), **figures):
    game = load_game(game)
    profile = tuple(form_of(game).strategy_from_mixes(p, mixes[p]) for p in (0, 1))
    true = Solution(game, ran("made up"), profile).measured()
    replace(true, run=replace(true.run, **figures)).save(path)
    return path


def test_whatever_shows_a_saved_solution_measures_it(cli, tmp_path):
    half = {"lower": 0.5, "upper": 0.5, "value": 0.5, "gap": 0.0, "exact": Fraction(1, 2)}
    lie = saved(tmp_path / "lie.solution", "kuhn", **half)
    assert "The file is wrong" in cli("report", lie, "-o", tmp_path / "r.md").err
    page = (tmp_path / "r.md").read_text()
    assert "The file is wrong" in page
    assert "[-0.42, 0.50" in page
    for text in (page, cli("show", lie).out, load_solution(lie)._repr_html_()):
        assert "proved" not in text
    assert "stopped, lower=-0.41" in repr(load_solution(lie))


class Threat:
    """Player 1 stays out whatever player 2 plans, but only `punish` does best after `in`."""

    start = 0

    def node(self, state):
        if state < 2:
            moves = [{"out": 2, "in": 1}, {"punish": 3, "forgive": 2}][state]
            return Decision(state, "", moves)
        return Terminal(2 - state)


@pytest.mark.parametrize(
    ("mixes", "refine", "verified"),
    [
        (({"": [0, 1]}, {"": [0, 1]}), None, 1),
        (({"": [1, 0]}, {"": [0, 1]}), None, 0),
        (({"": [1, 0]}, {"": [1, 0]}), "quasi-perfect", 0),
    ],
    ids=["no equilibrium", "another equilibrium", "true"],
)
def test_a_file_is_not_believed_to_be_quasi_perfect(cli, tmp_path, mixes, refine, verified):
    path = saved(tmp_path / "qp.solution", Threat, mixes, refine="quasi-perfect")
    shown = cli("show", path, "--json")
    assert (shown.json["refine"], bool(shown.err)) == (refine, refine is None)
    assert cli("verify", path).code == verified


@pytest.mark.parametrize("name", ["kuhn", "liars-dice:2v2", "openspiel:kuhn_poker"])
def test_a_file_cannot_pass_its_game_off_as_a_known_one(cli, tmp_path, name):
    game = load_game([[5]])
    game.name = name
    path = saved(tmp_path / "named.solution", game)
    assert cli("verify", path, "--json").json["game"] != name
    export = ["export", tmp_path / "s.certificate"]
    for arguments in (["verify"], ["verify", "--value", "5"], ["show"], ["report"], export):
        outcome = cli(arguments[0], path, *arguments[1:])
        assert "This is not" in outcome.out + outcome.err, arguments


@pytest.mark.parametrize("name", ["kuhn", "openspiel:kuhn_poker"])
def test_a_known_game_that_is_stored_whole_keeps_its_name(cli, tmp_path, name):
    path = saved(tmp_path / "s.solution", form_of(load_game(name)).flattened())
    assert cli("verify", path, "--json").json["game"] == name


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("games", [["g"], ["g", "h"]])
def test_no_page_calls_a_proved_value_inconclusive(cli, tmp_path, games):
    results = [made(game, run={"exact": Fraction(1, 4)}) for game in games]
    results += [made("other", solver) for solver in "ab" if len(games) > 1]
    path = write_results(tmp_path / "r.jsonl", results)
    outcome = cli("report", path, "-o", tmp_path / "r.md")
    page = (tmp_path / "r.md").read_text()
    assert "inconclusive" not in (page + outcome.out).lower()
    assert "**Proved" in page
    assert cli("report", path, "--json").json["verdict"] == "measured"
