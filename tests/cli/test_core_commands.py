import gc
import os
import signal
import subprocess
import sys

import pexpect
import psutil
import pytest
from processes import is_gone, start_nashcheck, wait_until

from nashcheck.solvers import load_solution


def test_the_tour_agrees(cli):
    outcome = cli("compare")
    assert outcome.code == 0
    assert outcome.out.strip().endswith(" agree")
    assert "skipped" not in outcome.out


@pytest.mark.slow
def test_five_backends_agree_on_six_sided_1v1(cli):
    solvers = [word for s in ("glop", "cbc", "highs", "openspiel", "cfr") for word in ("-s", s)]
    (game,) = cli("compare", "liars-dice:1v1", *solvers, "--gap", "1e-2", "--json").json["games"]
    assert game["verdict"] == "agree"
    assert all(run["status"] == "solved" for run in game["runs"])
    assert all(run["lower"] <= -1 / 9 <= run["upper"] for run in game["runs"])
    assert all(run["gap"] < 1e-7 for run in game["runs"][:3])


def test_compare_repeats_and_prints_one_object(cli):
    outcome = cli("compare", "rps", "kuhn", "-s", "glop", "-s", "highs", "--repeat", 2, "--json")
    assert [game["game"] for game in outcome.json["games"]] == ["rps", "kuhn"]
    runs = outcome.json["games"][1]["runs"]
    assert [run["solver"] for run in runs] == ["glop", "glop", "highs", "highs"]
    assert set(runs[0]["seconds"]) == {"build", "solve", "check"}


def test_the_summary_names_what_fell_short_and_what_was_written(cli, tmp_path):
    solvers = ("-s", "glop", "-s", "highs", "-s", "glop:max_rows=10")
    outcome = cli("compare", "rps", "kuhn", *solvers, "--report", tmp_path / "runs.csv")
    assert outcome.out.splitlines()[-3:] == [
        "glop:max_rows=10 was skipped on kuhn.",
        "Verdict on both games: agree",
        f"Wrote {tmp_path / 'runs.csv'}",
    ]


def test_solve_saves(cli, tmp_path):
    printed = cli("solve", "kuhn", "--save", tmp_path / "kuhn.solution", "--json").json
    saved = load_solution(tmp_path / "kuhn.solution")
    assert (saved.status, saved.lower, saved.upper) == (
        "solved",
        printed["lower"],
        printed["upper"],
    )
    assert saved.policy(1, "K|bet") == {"fold": 0, "call": 1}
    assert cli("solve", "rps", "--resume", tmp_path / "kuhn.solution").code == 2


def test_a_game_too_large_for_the_lp_is_refused_with_its_size(cli):
    outcome = cli("solve", "liars-dice:5v5", "-s", "glop")
    assert outcome.code == 3
    assert "4.4e20 rows" in outcome.out


def test_info_and_list(cli):
    assert cli("info", "leduc", "--json").json["size"]["sequences"] == [1093, 1093]
    assert "1,093 and 1,093" in cli("info", "leduc").out
    listed = cli("list").out
    assert all(word in listed for word in ("liars-dice", "joker-stairs", "pdcfr+", "cfr-br"))


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ("solve khun", "Did you mean 'kuhn'"),
        ("solve kuhn -s glpo", "Did you mean 'glop'"),
        ("solve kuhn -s cfr:rul=cfr", "Did you mean 'rule'"),
        ("solve kuhn -s cfr:rule=dcrf", "Did you mean 'dcfr'"),
        ("solve kuhn -s glop -s cbc", "one solver"),
        ("solve kuhn --gapp 1", "Did you mean"),
        ("slove kuhn", "Did you mean 'solve'"),
        ("solve kuhn --gap nan", "gap"),
        ("solve kuhn --gap -1", "gap"),
        ("solve kuhn --time-limit soon", "5m"),
        ("solve kuhn --memory-limit 0", "memory limit"),
        ("solve kuhn --save no/such/folder/x", "no folder"),
        ("compare kuhn --repeat 0", "--repeat"),
        ("compare kuhn --report report.doc", ".html"),
    ],
)
def test_bad_input_is_named(cli, arguments, told):
    outcome = cli(*arguments.split())
    assert (outcome.code, outcome.out) == (2, "")
    assert told in outcome.err
    assert "Traceback" not in outcome.err


def test_a_command_and_its_worker_start_without_the_slow_libraries():
    modules = "nashcheck.cli.commands.solve, nashcheck.compare.workers.main, nashcheck.solvers.cfr"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", script], text=True).split()
    assert not {"scipy.sparse", "numba", "pandas", "matplotlib", "pyspiel"} & set(loaded)
    assert not {"nashcheck.support.tables", "nashcheck.games.builtin.holdem"} & set(loaded)


def test_a_command_inside_another_program_leaves_its_collector_alone(cli):
    frozen = gc.get_freeze_count()
    assert cli("info", "kuhn").code == 0
    assert gc.isenabled()
    assert gc.get_freeze_count() <= frozen


@pytest.mark.parametrize("flag", ["--help", "--version"])
def test_help_loads_no_solver_library(flag):
    script = f"import sys; from nashcheck.cli import main; main([{flag!r}]); print(*sys.modules)"
    words = subprocess.check_output([sys.executable, "-P", "-c", script], text=True).split()
    assert "nashcheck" in words
    assert not {"ortools", "pulp", "highspy", "pyspiel", "numba", "scipy", "numpy"} & set(words)


STUBBORN = """
import pathlib, subprocess, sys, time
from nashcheck.solvers import Answer

def solve(problem, *, gap, time_limit):
    yield Answer(({}, {}))
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
    pathlib.Path("started").touch()
    time.sleep(600)
"""


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_nothing_is_left_behind(tmp_path, monkeypatch, how):
    (tmp_path / "stubborn.py").write_text(STUBBORN)
    (scratch := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    solvers = ("-s", "glop", "-s", "stubborn.py:solve", "-s", "highs")
    with start_nashcheck("compare", "kuhn", *solvers, cwd=tmp_path) as command:
        wait_until((tmp_path / "started").exists)
        started = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(how)
        out, err = command.communicate(timeout=60)
    assert len(started) == 5  # two workers, their reapers and the solver's own child
    wait_until(lambda: all(map(is_gone, started)) and not any(scratch.iterdir()))
    if how == signal.SIGINT:
        assert (command.returncode, err) == (3, "")
        assert "stubborn.py:solve: interrupted" in out
        assert "9.2e-01" in out
        assert "only glop reached the target" in out


def test_a_terminal_gets_progress_and_lines_that_break_between_words():
    arguments = ["-P", "-m", "nashcheck.cli", "compare", "kuhn", "-s", "glop"]
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "70"}
    terminal = pexpect.spawn(sys.executable, arguments, env=environment, encoding="utf-8")
    terminal.expect(pexpect.EOF, timeout=120)
    terminal.close()
    assert "glop on kuhn: " in terminal.before
    sentence = terminal.before.rpartition("inconclusive")[2]
    assert "-0.05555555556" in sentence.split()
    assert len(sentence.splitlines()) > 1


def test_a_note_is_not_written_into_the_live_line():
    script = (
        "from nashcheck.cli.progress import status; from nashcheck.cli.output import warn\n"
        "import time\n"
        "with status('loading'): time.sleep(0.3); warn('mind this')"
    )
    environment = {**os.environ, "TERM": "xterm"}
    shown = pexpect.run(sys.executable + f' -P -c "{script}"', env=environment, encoding="utf-8")
    before, _, _ = shown.partition("mind this")
    assert "loading" in before
    assert "loading" not in before.rpartition("\x1b[2K")[2]  # what follows the last erasing


def test_a_missing_library_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ortools.sat.python", None)
    outcome = cli("dice", "--search")
    assert outcome.code == 2
    assert outcome.err.startswith("nashcheck: a library is missing")
    assert "ortools" in outcome.err


DYING = """
import os
from nashcheck.solvers import Answer

def solve(problem, *, gap, time_limit):
    yield Answer(({}, {}))
    os._exit(9)
"""


def test_show_falls_back_on_a_lost_runs_checkpoint_and_says_why(cli, tmp_path):
    (tmp_path / "dying.py").write_text(DYING)
    outcome = cli("show", "kuhn", "-s", tmp_path / "dying.py")
    assert "gap 9.2e-01" in outcome.out
    assert outcome.err.endswith("crashed with exit code 9)\n")


def test_a_closed_pipe_is_no_error_message():
    with start_nashcheck("info", "kuhn") as command:
        command.stdout.close()
        assert (command.stderr.read(), command.wait()) == ("", 141)
