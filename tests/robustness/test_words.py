"""No status or verdict says more than was measured, in today's results or in stored ones."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from made_results import made, write_results
from saved_files import altered

from nashcheck.compare import compare, load_results, verify
from nashcheck.compare.results.result import Origin
from nashcheck.compare.study.plan import load_study
from nashcheck.compare.verdict import judge
from nashcheck.solvers import Answer, load_solution, solve
from nashcheck.solvers.run.record import Run
from nashcheck.solvers.stored import solution as stored_solution
from nashcheck.support.records import typed

SAMPLES = Path(__file__).parents[1] / "samples"
LAZY = """
from nashcheck.solvers import Answer

def solve(problem, *, gap, time_limit):
    yield Answer(({}, {}), iterations=1)
"""
BOAST = """
from dataclasses import replace
from nashcheck.solvers.lp import highs

def solve(problem, *, gap, time_limit):
    return replace(highs.solve(problem, gap=gap, time_limit=time_limit), claimed=0.9)
"""


def test_a_budget_is_spent_and_a_solver_that_quits_is_stopped(cli, tmp_path):
    (tmp_path / "lazy.py").write_text(LAZY)
    command = ["compare", "kuhn", "--iterations", 20, "-s", "cfr"]
    outcome = cli(*command, "-s", f"{tmp_path}/lazy.py,label=lazy", "--json")
    statuses = [run["status"] for run in outcome.json["games"][0]["runs"]]
    assert statuses == ["spent", "stopped"]
    assert (outcome.json["verdict"], outcome.code) == ("inconclusive", 3)
    (tmp_path / "c.json").write_text(outcome.out)
    cli("report", tmp_path / "c.json", "-o", tmp_path / "c.tex")
    assert "solved" not in (page := (tmp_path / "c.tex").read_text())
    assert "cfr &  & 1 of 1" in page  # no target was met, and one budget spent
    assert "lazy &  & 0 of 1" in page
    alone = cli(*command)
    assert (alone.code, "\nmeasured: " in alone.out) == (0, True)
    spent = cli("solve", *command[1:])
    assert (spent.code, spent.out.splitlines()[-1].split(":")[0]) == (0, "spent")


@pytest.mark.parametrize(
    ("statuses", "verdict"),
    [
        ("solved solved", "agree"),
        ("solved solved failed", "agree"),
        ("solved", "measured"),
        ("solved spent", "measured"),
        ("spent spent", "measured"),
        ("spent stopped", "inconclusive"),
        ("solved skipped", "inconclusive"),
    ],
)
def test_only_solved_runs_agree(statuses, verdict):
    runs = [made(solver=f"s{n}", run={"status": s}).run for n, s in enumerate(statuses.split())]
    assert judge(runs).verdict == verdict


def test_under_a_budget_an_optimum_or_a_proof_is_solved():
    assert solve("kuhn", "highs", iterations=5).status == "solved"
    assert solve("kuhn", "cfr", iterations=50, exact=True).status == "solved"


@pytest.mark.parametrize("task", [{}, {"iterations": 1}, {"exact": True}])
def test_a_false_claim_is_never_solved_or_spent(task):
    def boast(problem, *, gap, time_limit):
        yield Answer(({}, {}), claimed=0.9, iterations=1)

    found = solve("rps", boast, **task)
    assert (found.status, found.gap <= 1e-6) == ("failed", True)


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("command", [["solve", "kuhn"], ["match", 1, 1, "--sides", 2]])
def test_a_false_claim_exits_with_1(cli, tmp_path, command):
    (tmp_path / "boast.py").write_text(BOAST)
    outcome = cli(*command, "-s", tmp_path / "boast.py")
    assert (outcome.code, "solved" in outcome.out) == (1, False)
    assert "claimed the value 0.9" in outcome.out


def test_runs_of_0_1_0_are_told_in_todays_words():
    path = SAMPLES / "budget-comparison-v1.json"
    stored = json.loads(path.read_bytes())["games"][0]["runs"]
    assert {run["status"] for run in stored} == {"solved"}
    runs = [result.run for result in load_results(path).result_set.results]
    assert {run.solver: run.status for run in runs} == {
        "cfr:rule=pcfr+": "spent",
        "lazy.py:solve": "stopped",
        "late.py:solve": "stopped",
        "late.py:solve,step=2": "spent",
        "glop": "solved",
        "wrong.py:solve": "failed",
    }
    assert "gamma=5" in runs[0].note
    for before, run in zip(stored, runs, strict=True):
        kept = before.keys() - {"status", "reason", "note"}
        assert {key: run.to_json()[key] for key in kept} == {key: before[key] for key in kept}
        assert (run.code, typed(run.to_json(), Run)) == ("0.1.0", run)


@pytest.mark.slow
def test_a_study_that_lacks_runs_is_unfinished(cli, tmp_path):
    def stored(file, planned, solvers):
        study = Origin(file=file, runs=planned)
        return [made(solver=solver, key=file + solver, study=study) for solver in solvers]

    # Neither another study's runs nor a second copy of its own make up for what is missing.
    results = stored("a.toml", 3, "abab") + stored("b.toml", 2, "cd")
    path = write_results(tmp_path / "r.jsonl", results)
    report = cli("report", path, "--json").json
    assert (report["verdict"], report["missing"]) == ("unfinished", 1)
    assert "unfinished" in repr(load_results(path))
    for flags in ([], ["--against", path]):
        assert "unfinished: " in cli("report", path, *flags).out
    write_results(path, results + stored("a.toml", 3, "e"))
    assert cli("report", path, "--json").json["verdict"] == "agree"


@pytest.fixture(scope="module")
def rough(tmp_path_factory):
    """Uniform play in Kuhn poker, whose bounds are -5/12 and 1/2."""
    path = tmp_path_factory.mktemp("rough") / "uniform.solution"
    solve("kuhn", lambda problem, gap, time_limit: Answer(({}, {})), gap=0.5).save(path)
    return path


@pytest.mark.parametrize(
    "lie",
    [
        {"lower": 0.5, "gap": 0, "exact": "1/2", "refine": "quasi-perfect"},
        {"lower": 0.1, "upper": 0.2, "gap": 0.1},
        {},
    ],
)
def test_a_loaded_solution_has_the_referees_figures(rough, tmp_path, lie):
    with altered(rough, tmp_path / "lie.solution") as (header, _):
        header["run"] |= lie | {"status": "solved", "reason": None}
    loaded = load_solution(tmp_path / "lie.solution")
    assert (loaded.exact, loaded.status, loaded.run.refine) == (None, "stopped", None)
    assert (loaded.lower, loaded.upper) == pytest.approx((-5 / 12, 1 / 2))
    assert (loaded.stated_run.status, verify(loaded).verdict) == ("solved", "refuted")
    loaded.save(tmp_path / "true.solution")
    assert verify(tmp_path / "true.solution").verdict == "holds"


def test_a_loaded_solution_is_measured_once_and_only_when_asked(rough, monkeypatch):
    calls, measure = [], stored_solution.measure_closely
    monkeypatch.setattr(
        stored_solution, "measure_closely", lambda *a, **k: calls.append(a) or measure(*a, **k)
    )
    monkeypatch.setattr(stored_solution, "_MOST_AT_A_GLANCE", 0)
    loaded = load_solution(rough)
    assert loaded.policy(0, "K|")["bet"] == 0.5
    assert "not measured" in repr(loaded)
    assert "not measured" in loaded._repr_html_()
    assert not calls
    assert loaded.gap == pytest.approx(11 / 12)
    assert "upper=0.5" in repr(loaded)
    assert len(calls) == 1


def test_a_fraction_holds_only_if_it_is_proved(monkeypatch):
    from nashcheck.compare.verifying.reference import Reference

    near = solve("kuhn", "highs")
    monkeypatch.setattr(Reference, "solve", lambda *a, **k: near)
    wrong = Fraction(-1, 18) + Fraction(1, 10**20)
    assert verify("kuhn", value=wrong).verdict == "inconclusive"
    assert verify("kuhn", value=wrong, gap=1e-6).verdict == "holds"


def test_the_default_target_shrinks_with_tiny_payoffs(cli, tmp_path):
    """Uniform play has a gap of 1e-9 here, and the equilibrium plays the first row 3/7."""
    tiny = np.array([[3, -1], [-2, 1]]) * 1e-9
    np.save(path := tmp_path / "tiny.npy", tiny)
    found = solve(tiny, "cfr")
    assert next(iter(found.policy(0, "").values())) == pytest.approx(3 / 7, abs=1e-5)
    assert cli("solve", path, "-s", "cfr", "--json").json["gap"] <= 1e-14
    assert cli("show", path, "-s", "cfr", "--json").json["gap"] <= 1e-14
    frame = compare([tiny, "kuhn"], "cfr").to_frame()
    assert list(frame.target_gap) == [1e-11, 1e-3]
    assert (frame.gap <= frame.target_gap).all()
    (tmp_path / "s.toml").write_text('games = ["tiny.npy", "kuhn"]\nsolvers = "cfr"')
    tasks = load_study(tmp_path / "s.toml").tasks
    assert [task.loaded().job.settings.gap for task in tasks] == [1e-11, 1e-3]
    uniform = [[0.5, 0.5], [0.5, 0.5]]
    assert verify(tiny, policy=uniform).verdict == "refuted"
    assert verify(tiny, policy=uniform, gap=1e-6).verdict == "holds"
