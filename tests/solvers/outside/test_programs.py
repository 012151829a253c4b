"""`run:PROGRAM`: the example in C, and programs that go wrong in every way."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import nullcontext
from pathlib import Path

import psutil
import pytest

from nashcheck.compare import compare, load_results
from nashcheck.games import InputError
from nashcheck.solvers import solve
from nashcheck.solvers.interface import SolverFailed
from nashcheck.solvers.outside import process

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the programs are shell scripts")

SLOW = pytest.mark.slow
LINUX = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a daemon gets away")
EXAMPLE = Path(__file__).parents[3] / "examples/cfr.c"
# Rock, paper, scissors is 13 lines of input. This answer is far from its equilibrium.
READ_GAME = "for n in 1 2 3 4 5 6 7 8 9 10 11 12 13; do read line; done"
PLANS = "1 1 0 0 1 1 0 0"
# It leaves both the program's session and its family.
DAEMON = (
    "(setsid sh -c 'echo $$ >> pids; touch left; exec sleep 60' &); "
    "until [ -e left ]; do sleep 0.01; done"
)


@pytest.fixture(scope="module")
def cfr_in_c(tmp_path_factory):
    if not shutil.which("cc"):
        pytest.skip("needs a C compiler")
    path = tmp_path_factory.mktemp("with space") / "cfr"
    subprocess.run(["cc", "-O1", "-Wall", "-Werror", "-o", path, EXAMPLE, "-lm"], check=True)
    return f"run:{path}"


@pytest.fixture
def script(tmp_path, monkeypatch):
    """Makes a program that starts a child. Neither may be alive when the test ends."""
    monkeypatch.chdir(tmp_path)

    def write(text):
        Path("solver").write_text(f"#!/bin/sh\nsleep 60 &\necho $$ $! >> pids\n{text}\n")
        Path("solver").chmod(0o755)
        return "run:./solver"

    yield write
    assert_all_ended()


def assert_all_ended():
    def alive():
        pids = Path("pids").read_text().split() if Path("pids").exists() else []
        found = [each for each in psutil.process_iter(["status"]) if str(each.pid) in pids]
        return [each for each in found if each.info["status"] != psutil.STATUS_ZOMBIE]

    deadline = time.monotonic() + 5
    while alive() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert alive() == []


def test_the_example_solves_leduc(cfr_in_c):
    run = solve("leduc", cfr_in_c, gap=1e-3).run
    assert run.status == "solved"
    assert run.lower <= -0.0856064241 <= run.upper
    assert run.cpu_seconds > 0


def test_the_example_is_cfr_plus_at_every_checkpoint(cfr_in_c):
    """OpenSpiel's CFR+ weights the iterations linearly, so the option must have arrived."""
    ours = solve("kuhn:cards=4", f"{cfr_in_c},gamma=1", iterations=100).run
    theirs = solve("kuhn:cards=4", "openspiel", iterations=100).run
    assert (ours.status, ours.curve_iterations) == ("spent", theirs.curve_iterations)
    assert ours.curve_nodes_touched == theirs.curve_nodes_touched
    gaps = [[point.gap for point in run.points()] for run in (ours, theirs)]
    assert gaps[0] == pytest.approx(gaps[1], rel=1e-6)


def test_a_busy_program_is_stopped_at_the_time_limit_and_has_not_failed(cfr_in_c):
    run = solve("leduc", cfr_in_c, gap=0, time_limit=0.4).run
    assert (run.status, run.reason) == ("stopped", "time limit")
    assert run.gap is not None


def test_what_a_program_is_told(script):
    solver = script('echo "$@" > told; head -n 13 >> told')
    with pytest.raises(SolverFailed, match="ended without an answer"):
        solve("rps", f"{solver},eta=1e-1,name=007,label=Mine", iterations=5, seed=7)
    arguments, *lines = Path("told").read_text().splitlines()
    assert arguments == "--eta 1e-1 --name 007"
    assert lines[:7] == ["1", "7 -1 -1", "4 1", "0 1 3", "4 1", "0 1 3", "6"]
    assert lines[7:9] == ["1 2 -1.0", "1 3 1.0"]


def test_a_program_that_samples_tells_its_nodes(script):
    solver = script(f'{READ_GAME}; while read t; do echo; echo "$t {PLANS} nodes $((3*t))"; done')
    run = solve("rps", solver, nodes_touched=60).run
    assert (run.status, run.iterations, run.nodes_touched, run.sampled) == ("spent", 20, 60, True)


@pytest.mark.parametrize("then", ["exit", f"while read t; do echo 1 {PLANS}; done"])
def test_a_program_may_stop_by_itself(script, then):
    run = solve("rps", script(f"{READ_GAME}; read t; echo 1 {PLANS}; {then}")).run
    assert (run.status, run.reason) == ("stopped", "the solver ended short of the target")
    assert run.gap == pytest.approx(2)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("echo no such rule >&2; exit 3", "exit code 3; its standard error ends: no such rule"),
        ("kill -SEGV $$", "crashed with SIGSEGV"),
        (f"{READ_GAME}; read t; echo 1 {PLANS}; read t; exit 9", "exit code 9"),
        ("echo Welcome; cat > /dev/null", "printed 'Welcome', where only numbers belong"),
        (r"printf '\377\033[2J\n'; cat > /dev/null", r"printed '�\\x1b\[2J'"),
        ("echo 1 1 1; cat > /dev/null", "a line of 3 numbers, and not of 9"),
        (f"echo 0.5 {PLANS}; cat > /dev/null", "printed '0.5' as its iterations"),
        (f"echo 1 {PLANS} nodes many; cat > /dev/null", "printed 'many' as its nodes"),
        ("echo 1 1 1 1 1 1 1 0 0; cat > /dev/null", "player 1's .* is not a distribution"),
        ("echo 1 1 1 0 0 1 nan 0 0; cat > /dev/null", "player 2's .* holds nan"),
        ("cat /dev/zero", "flooded its output"),
        ("yes ''", "flooded its output"),
        (f"yes 1 {PLANS}", "a line that was not asked for"),
        ("yes oops >&2", "flooded its standard error.*oops"),
    ],
)
def test_a_failure_says_why(script, text, reason):
    with pytest.raises(SolverFailed, match=reason):
        solve("rps", script(text), iterations=50)


@LINUX
@pytest.mark.parametrize("then", ["exit 3", "echo 1 1 1; wait", "kill 0"])
def test_a_daemon_does_not_outlive_its_program(script, then):
    with pytest.raises(SolverFailed):
        solve("rps", script(f"{DAEMON}; {then}"), iterations=5)


@LINUX
def test_a_killed_keeper_is_stood_in_for(script):
    with pytest.raises(SolverFailed, match="SIGKILL"):
        solve("rps", script("read line; kill -9 $PPID; wait"))


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (b"int main() {}", SolverFailed, "cannot be started: Exec format error"),
        (b"#!/usr/bin/env sh\r\n", InputError, "Windows line ends"),
        (b"#!/no/such/python\n", InputError, "#!/no/such/python, and there is no such program"),
    ],
)
def test_a_file_that_cannot_be_started(script, text, error, message):
    solver = script("")
    Path("solver").write_bytes(text)
    with pytest.raises(error, match=message):
        solve("rps", solver)


@SLOW
def test_a_program_that_waits_for_ever_fails_even_with_no_time_limit(script, monkeypatch):
    monkeypatch.setattr(process, "_MOST_IDLE_SECONDS", 0.5)
    with pytest.raises(SolverFailed, match=r"hung.*flushed"):
        solve("rps", script("wait"), iterations=5)


def test_a_hang_is_a_failed_row_with_the_bounds_so_far(script):
    solver = script(f"trap '' TERM INT; {READ_GAME}; read t; echo 4 {PLANS}; echo stuck >&2; wait")
    [run] = compare("rps", solver, time_limit=0.5).games[0].runs
    assert (run.status, run.gap) == ("failed", pytest.approx(2))
    assert run.reason.startswith("the program hung")
    assert run.reason.endswith("stuck")


@SLOW
def test_a_program_that_never_reads_a_large_game_hangs(script):
    with pytest.raises(SolverFailed, match="yet to read its input"):
        solve("liars-dice:1v1,sides=5", script("wait"), time_limit=2)


@SLOW
def test_a_program_is_held_to_the_memory_limit(script):
    solver = script(f"{sys.executable} -c 'import time; x = b\"x\" * 2**29; time.sleep(20)'")
    [run] = compare("rps", solver, memory_limit=300).games[0].runs
    assert (run.status, run.reason) == ("stopped", "memory limit")


@SLOW
@LINUX
def test_a_program_ends_when_nashcheck_is_killed(script):
    solver = script(f"{DAEMON}; wait")
    with subprocess.Popen(
        [sys.executable, "-m", "nashcheck.cli", "solve", "rps", "-s", solver]
    ) as ours:
        while not Path("left").exists():
            assert ours.poll() is None
            time.sleep(0.05)
        ours.kill()


@SLOW
def test_a_study_runs_again_once_the_program_has_changed(script, cli, tmp_path, monkeypatch):
    def gaps_after_a_start(plans):
        monkeypatch.chdir(tmp_path)
        script(f'{READ_GAME}; while read t; do echo "$t {plans}"; done')
        monkeypatch.chdir(tmp_path.parent)
        assert cli("study", tmp_path / "s.toml").code == 0
        monkeypatch.chdir(tmp_path)
        return list(load_results("s.jsonl").to_frame().gap), Path("pids").read_text().count("\n")

    Path("s.toml").write_text('games = "rps"\nsolvers = "run:sh solver"\niterations = 3')
    assert gaps_after_a_start(PLANS) == ([pytest.approx(2)], 1)
    assert gaps_after_a_start(PLANS) == ([pytest.approx(2)], 1)
    assert gaps_after_a_start("1 .5 .5 0 1 .5 .5 0") == ([pytest.approx(1)], 2)
    assert json.loads(Path("s.jsonl").read_text())["version"].startswith("sha256 ")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("run:", "needs a program"),
        ("run:./absent", "no program './absent'"),
        (f"run:{EXAMPLE}", "not executable: compile it"),
        ("run:sh 'open", "no closing quotation"),
        ("run:sh,verbose", "key=value"),
        ("run:sh,gap=1", "gap is no option"),
    ],
)
def test_a_bad_name_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        solve("rps", name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "passes"),
    [
        pytest.param("", "", True, marks=SLOW),
        ("fmax(p->regret[s] + p->value[s] - mean, 0)", "fmax(p->value[s] - mean, 0)", False),
        pytest.param("fflush(stdout);", "fflush(stdout); if (t > 150) abort();", False, marks=SLOW),
    ],
    ids=["as it is", "forgetful", "crashing"],
)
def test_the_manuals_recipe_fails_when_the_solver_gets_worse(
    cfr_in_c, tmp_path, monkeypatch, old, new, passes
):
    monkeypatch.chdir(tmp_path)
    Path("cfr.c").write_text(EXAMPLE.read_text().replace(old, new))
    subprocess.run(["cc", "-o", "cfr", "cfr.c", "-lm"], check=True)
    page = (EXAMPLE.parents[1] / "docs/your-solver.md").read_text()
    recipe = {}
    exec(page.split('title="test_my_solver.py"')[1].split("```")[0], recipe)
    with nullcontext() if passes else pytest.raises(AssertionError):
        for game in recipe["GAPS"]:
            recipe["test_it_is_no_worse"](game)


def test_a_program_that_is_named_without_run(tmp_path, monkeypatch):
    """Its name may well be near a backend's, which is not what was meant."""
    monkeypatch.chdir(tmp_path)
    Path("cfr").touch()
    with pytest.raises(InputError, match=r"write run:\./cfr,gamma=1$"):
        solve("rps", "./cfr,gamma=1")
