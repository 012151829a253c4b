"""`match` against the match as one tree, and against published values."""

import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import house_rules
import pytest
from processes import wait_until
from whole_match import WholeMatch

from nashcheck.compare.liars_dice.match import solving
from nashcheck.solvers import solve

HOUSE = Path(house_rules.__file__)
slow = pytest.mark.slow


@pytest.mark.slow_after(1)
@pytest.mark.parametrize(
    ("rule", "dice"),
    [
        ("perudo", (2, 1)),
        ("bluff", (1, 2)),
        *(pytest.param(*each, marks=slow) for each in [("perudo", (1, 2)), ("bluff", (2, 1))]),
        *(pytest.param("normal", dice, marks=slow) for dice in [(2, 1), (1, 2)]),
    ],
)
def test_the_chance_is_the_value_of_the_match_as_one_game(cli, rule, dice):
    result = cli("match", *dice, "--sides", 2, "--rule", rule, "--exact", "--json")
    whole = solve(WholeMatch(dice, 2, rule), "highs")
    assert result.code == 0
    assert float(Fraction(result.json["exact"])) == pytest.approx(whole.value, abs=1e-9)


def test_one_die_each_is_one_round(cli):
    result = cli("match", 1, 1, "--sides", 3, "--exact")
    chance = (1 + solve("liars-dice:1v1,sides=3", exact=True).exact) / 2
    assert f"a chance of exactly {chance}." in result.out


@pytest.mark.parametrize("rule", ["bluff", pytest.param(f"{HOUSE}:SpotOn", marks=slow)])
@pytest.mark.slow
def test_rough_rounds_bound_the_exact_chance_and_are_refined_to_the_target(cli, monkeypatch, rule):
    match = ("match", 2, 2, "--sides", 3, "--rule", rule, "--json")
    exact = Fraction(cli(*match, "--exact").json["exact"])
    # Every round's first step is far too rough, so later steps must mend that.
    target = solving.Solving._target
    monkeypatch.setattr(
        solving.Solving, "_target", lambda s, dice: 0.3 if dice in s._untried else target(s, dice)
    )
    found = cli(*match, "-s", "cfr", "--gap", 1e-3, "--jobs", 2).json
    assert found["lower"] <= exact <= found["upper"] <= found["lower"] + 1e-3


@slow
@pytest.mark.parametrize(
    ("dice", "value", "gap"),
    [
        ((1, 1), -7 / 258, 1e-6),
        ((2, 1), 0.6189108, 2.2e-4),
        ((1, 2), -0.5882680, 1.3e-4),
        ((2, 2), 0.0126521, 2.7e-3),
        ((3, 1), 0.8645694, 5.2e-4),
        ((1, 3), -0.8497395, 9.2e-4),
    ],
)
def test_the_bluff_match_has_lanctots_values(cli, dice, value, gap):
    """His are on the scale -1 to 1, and good to half their gap: github.com/lanctot/iioos."""
    found = cli(
        "match", *dice, "--rule", "bluff", "--gap", gap / 200, "--total-time", "1h", "--json"
    )
    lower, upper = (2 * found.json[bound] - 1 for bound in ("lower", "upper"))
    assert value - gap / 2 <= lower <= upper <= value + gap / 2
    assert upper - lower <= gap / 100


def test_a_round_that_is_not_solved_widens_the_bounds(cli):
    result = cli("match", 2, 1, "--sides", 2, "-s", "glop:max_rows=100", "--json")
    assert [each["status"] for each in result.json["rounds"]] == ["solved", "skipped"]
    after_a_loss = result.json["rounds"][0]["match"]["lower"]
    assert (result.json["lower"], result.json["upper"]) == (after_a_loss, 1)
    assert (result.code, result.json["status"]) == (3, "stopped")


def test_with_no_time_at_all_the_bounds_are_still_true(cli):
    result = cli("match", 5, 5, "--rule", "bluff", "--total-time", 0, "--json")
    assert (result.code, result.json["lower"], result.json["upper"]) == (3, 0, 1)


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ((0, 2), "at least one die"),
        ((10**9, 1), "limit"),
        ((17, 17), "hands in all"),
        ((2,), "D1 and D2"),
        ((2, 2, "--rule", "perudoo"), "Did you mean 'perudo'"),
        ((2, 2, "--rule", f"{HOUSE}:Drawn"), "need never end"),
        ((2, 2, "--jobs", 2, "--scheduler", "tcp://127.0.0.1:1"), "not both"),
    ],
)
def test_bad_input_is_refused(cli, arguments, told):
    result = cli("match", *arguments)
    assert (result.code, told in result.err) == (2, True), result.err


def house_rule(folder, worth):
    text = "from nashcheck.games import LiarsDice\nclass Rule(LiarsDice):\n"
    (folder / "rule.py").write_text(f"{text} def worth(self, hand, face):\n  {worth}\n")
    return ("match", 1, 1, "--sides", 2, "--rule", folder / "rule.py")


@pytest.mark.parametrize("limit", ["--time-limit", "--total-time"])
def test_the_limits_hold_while_the_rounds_load(cli, tmp_path, monkeypatch, limit):
    monkeypatch.setattr("nashcheck.solvers.loading._FREE_SECONDS", 0)
    monkeypatch.setattr("nashcheck.compare.liars_dice.match.rounds._LEAST_LOADING_SECONDS", 0)
    result = cli(*house_rule(tmp_path, "while True: pass"), limit, 0.1)
    assert (result.code, "passed the time limit" in result.err) == (2, True), result.err


def test_what_a_house_rule_prints_stays_out_of_the_json(cli, tmp_path):
    result = cli(*house_rule(tmp_path, "return print(hand) or hand.count(face)"), "--json")
    assert result.json["status"] == "solved"


@slow
def test_a_cluster_gives_the_same_chance_and_needs_no_files(cli, tmp_path):
    distributed = pytest.importorskip("distributed")
    match = ("match", 2, 2, "--sides", 3, "--rule", f"{HOUSE}:SpotOn", "--json")
    saved = tmp_path / "saved.match"
    cli(*match, "-s", "cfr", "--gap", 0.2, "--save", saved)
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "processes": False}
    options = {"protocol": "tcp://", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=0, **loopback, **options) as cluster:
        command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
        command += ["--nthreads", "2", "--no-nanny", "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as worker:
            try:
                wait_until(lambda: cluster.scheduler.workers)
                found = cli(
                    *match, "--resume", saved, "--exact", "--scheduler", cluster.scheduler_address
                )
            finally:
                worker.kill()
    assert found.json["exact"] == cli(*match, "--exact").json["exact"] is not None


@pytest.mark.parametrize(("deaths", "status"), [(2, "solved"), (3, "stopped")])
@pytest.mark.slow
def test_a_round_whose_worker_died_is_tried_again(cli, tmp_path, deaths, status):
    graves = tmp_path / "graves"
    graves.mkdir()
    (tmp_path / "frail.py").write_text(
        "import os, pathlib\n"
        "from nashcheck.solvers.lp import highs\n"
        "def solve(problem, *, gap, time_limit):\n"
        f"    graves = pathlib.Path({str(graves)!r})\n"
        f"    if len(list(graves.iterdir())) < {deaths}:\n"
        "        (graves / str(os.getpid())).touch()\n"
        "        os._exit(1)\n"
        "    return highs.solve(problem, gap=gap, time_limit=time_limit)\n"
    )
    found = cli("match", 1, 1, "--sides", 2, "-s", tmp_path / "frail.py", "--json").json
    assert (found["status"], len(list(graves.iterdir()))) == (status, deaths)
