import os

import pytest

from nashcheck.compare.benchmark import variants
from nashcheck.compare.benchmark.results import Timing, Timings
from nashcheck.compare.benchmark.running import Benchmark
from nashcheck.compare.benchmark.suite import SUITE
from nashcheck.compare.results.game_runs import GameRuns
from nashcheck.compare.workers.job import Job
from nashcheck.compare.workers.pool import Workers
from nashcheck.games import load_game
from nashcheck.solvers import Answer
from nashcheck.solvers.registry import Solver, load_solver
from nashcheck.solvers.run.record import TIME_LIMIT, Run
from nashcheck.solvers.run.settings import Settings

UNIFORM = """
from nashcheck.solvers import Answer

def solve(problem, *, gap, time_limit, threads=0, optimal=False):
    plan = [1, 1 / 3, 1 / 3, 1 / 3]
    return Answer((plan, plan), optimal=optimal, note=f"on {threads}")
"""


@pytest.fixture
def uniform(tmp_path):
    (tmp_path / "uniform.py").write_text(UNIFORM)
    return f"{tmp_path / 'uniform.py'}:solve"


@pytest.fixture
def no_command(monkeypatch):
    """Saves starting `nashcheck solve`, where a test is not about that."""
    monkeypatch.setattr(Benchmark, "_command_seconds", lambda *arguments: None)


def test_each_solver_is_repeated_and_openspiel_gets_its_own_game(cli):
    result = cli("benchmark", "kuhn", "-s", "glop", "-s", "openspiel", "--repeat", 2, "--json")
    (game,) = result.json["games"]
    assert (result.code, game["verdict"]) == (0, "agree")
    assert game["lower"] <= -1 / 18 <= game["upper"]
    assert game["notes"] == ["openspiel ran on its own openspiel:kuhn_poker"]
    glop, openspiel = game["timings"]
    solving = [sum(run["seconds"]["solve"] for run in t["runs"]) for t in (glop, openspiel)]
    assert (len(glop["runs"]), len(openspiel["runs"])) == (2, 2)
    assert openspiel["ratio"] == pytest.approx(solving[1] / solving[0])
    assert glop["cold_seconds"] > sum(glop["runs"][0]["seconds"].values())
    assert game["command_seconds"] > 0


@pytest.mark.slow
def test_threads_reach_a_users_solver_and_do_not_make_two_backends(cli, uniform, no_command):
    result = cli("benchmark", "rps", "-s", uniform, "--threads", 3, "--threads", 1, "--json")
    timings = result.json["games"][0]["timings"]
    assert [(t["threads"], t["runs"][0]["note"]) for t in timings] == [(1, "on 1"), (3, "on 3")]
    assert (result.code, result.json["verdict"]) == (0, "measured")


@pytest.mark.slow
def test_a_false_claim_ends_in_disagreement(cli, uniform, tmp_path, no_command):
    (tmp_path / "m.csv").write_text("5,0,0\n0,1,0\n0,0,1\n")
    result = cli("benchmark", tmp_path / "m.csv", "-s", f"{uniform},optimal=true,threads=1")
    assert result.code == 1
    assert "claimed to be optimal" in result.out


@pytest.mark.skipif(os.name != "posix", reason="`false` stands in for the installer")
def test_a_peer_that_cannot_be_installed_is_a_skipped_row(cli, tmp_path, monkeypatch, no_command):
    monkeypatch.setenv("NASHCHECK_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("UV", "false")
    result = cli("benchmark", "rps", "-s", "liteefg", "-s", "noregret")
    rows = [line.split() for line in result.out.splitlines()]
    assert rows.count(["liteefg", "skipped"]) == 1
    assert ["noregret", "skipped"] in rows
    assert "noregret cannot be installed" in result.out
    assert result.code == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["kuhn", "-s", "noregert"], "noregret"),
        (["kuhn", "-s", "liteefg:rule=best"], "dcfr"),
        (["kuhn", "-s", "liteefg:dcfr"], "key=value"),
        (["kuhn", "khun"], "unknown game"),
        (["kuhn", "--gap", -1], "gap"),
    ],
)
def test_bad_input_is_refused_before_any_install(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.setenv("NASHCHECK_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("UV", "false")
    result = cli("benchmark", *arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert not (tmp_path / "peers").exists()


def test_the_pilot_picks_the_rule_that_solves_with_the_least_work(monkeypatch):
    def peer(problem, *, gap, time_limit, rule="slow"):
        problem.clock.add_cpu({"slow": 20, "wrong": 1, "quick": 10}[rule])
        plan = [1, 1, 0, 0] if rule == "wrong" else [1, 1 / 3, 1 / 3, 1 / 3]
        return Answer((plan, plan))

    rules = [Solver(rule, "peer", peer, {"rule": rule}) for rule in ("slow", "quick", "wrong")]
    monkeypatch.setattr(variants, "candidates", lambda solver: rules)
    with Workers() as workers:
        best = variants.with_best_rule(Job(load_game("rps"), rules[0], Settings()), workers)
    assert best.name == "quick"


@pytest.mark.slow
def test_ctrl_c_keeps_the_games_that_were_measured(cli, uniform, monkeypatch, no_command):
    def interrupt_on_kuhn(self, job):
        if job.game.name == "kuhn":
            raise KeyboardInterrupt
        return [job.solver]

    monkeypatch.setattr(Benchmark, "_variants", interrupt_on_kuhn)
    result = cli("benchmark", "rps", "kuhn", "leduc", "-s", uniform, "--threads", 1, "--json")
    assert [game["game"] for game in result.json["games"]] == ["rps"]
    assert (result.code, result.json["interrupted"]) == (3, True)


def test_ratios_are_of_medians_on_equal_threads_and_only_where_they_mean_something():
    def timing(solver, threads, times, status="solved", reason=None):
        runs = [Run(solver, None, status, reason, seconds={"solve": each}) for each in times]
        return Timing(solver, runs, threads)

    timings = (
        timing("ours", 1, [2, 100, 1]),
        timing("ours", 2, [1]),
        timing("peer", 2, [30]),
        timing("serial", None, [30]),
        timing("late", 1, [60], "stopped", TIME_LIMIT),
        timing("broken", 1, [1], "failed", "it crashed"),
    )
    game = Timings(GameRuns("game", []), Settings(), timings, 0, None, 0)
    assert [game.ratio(each, "solve") for each in timings] == [1, 1, 30, 15, 30, None]
    unsolved_first = Timings(
        GameRuns("game", []), Settings(), timings[4:] + timings[:1], 0, None, 0
    )
    assert unsolved_first.ratio(timings[0], "solve") is None


def test_every_solver_of_the_standard_games_loads_with_its_rule_fixed():
    solvers = [load_solver(name) for case in SUITE for name in case.solvers]
    assert all(variants.candidates(solver) == [solver] for solver in solvers)
