"""A command that is killed or interrupted leaves no process, no stray file and no damaged one."""

import os
import random
import signal
import sys
import time

import psutil
import pytest
from processes import is_gone, start_nashcheck, wait_until

from nashcheck.compare.study.store import read_results
from nashcheck.compare.verifying import verify
from nashcheck.compare.workers import startup as worker
from nashcheck.solvers import solve

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it sends POSIX signals")

GAME = "liars-dice:1v1,sides=5"
ENDLESS = ("-s", "cfr:rule=cfr", "--gap", "0")
STUDY = f'games = ["kuhn", "rps", "{GAME}"]\nsolvers = ["glop", "cfr:rule=cfr"]\ngap = 1e-13'
COMMANDS = {
    "compare": ("compare", GAME, "-s", "cbc", "-s", "openspiel", *ENDLESS, "--report", "r.html"),
    "solve": ("solve", GAME, *ENDLESS, "--save", "kept.solution", "--force"),
    "study": ("study", "study.toml"),
    "study -j": ("study", "study.toml", "--jobs", "2"),
    "verify": ("verify", GAME, "--value", "-3/25", *ENDLESS),
    "verify policy": ("verify", GAME, "--policy", "policy.json", *ENDLESS),
    "show": ("show", GAME, *ENDLESS),
    "show uncached": ("show", GAME, *ENDLESS, "--no-cache"),
}


class Trial:
    """A command at work in a folder that is also its cache. `scratch` gets its temporary files."""

    def __init__(self, root, arguments):
        self.folder, self.scratch = root / "work", root / "scratch"
        self.folder.mkdir()
        self.scratch.mkdir()
        (self.folder / "study.toml").write_text(STUDY)
        (self.folder / "policy.json").write_text('[{"1|": {"1x1": 1}}, null]')
        solve("rps").save(self.folder / "kept.solution")
        places = {"TMPDIR": str(self.scratch), "NASHCHECK_CACHE_DIR": str(self.folder)}
        self.process = start_nashcheck(
            *arguments, cwd=self.folder, env=os.environ | places, start_new_session=True
        )

    def processes(self):
        """All that the command started, orphans too: they inherit its folder."""
        found = psutil.process_iter(["cwd", "cmdline"])
        root = str(self.folder.parent)
        return [each for each in found if (each.info["cwd"] or "").startswith(root)]

    def workers(self):
        return [p for p in self.processes() if worker.__name__ in str(p.info["cmdline"])]

    def ending(self):
        """The exit code and all the output, once nothing is left behind."""
        output = "".join(self.process.communicate(timeout=60))
        wait_until(lambda: all(map(is_gone, self.processes())), seconds=20)
        assert "Traceback" not in output
        assert list(self.scratch.iterdir()) == []
        assert list(self.folder.glob("*.part")) == []
        assert (self.folder / "kept.solution").exists()
        for saved in self.folder.glob("*.solution"):
            assert verify(saved).verdict == "holds"
        read_results(self.folder / "study.jsonl")
        return self.process.returncode, output


@pytest.fixture
def start(tmp_path):
    trials = []

    def started(*arguments):
        trials.append(Trial(tmp_path, arguments))
        return trials[-1]

    yield started
    for trial in trials:
        trial.process.kill()
        trial.process.communicate()


def ctrl_c(trial):
    os.killpg(trial.process.pid, signal.SIGINT)


def ctrl_c_twice(trial):
    ctrl_c(trial)
    time.sleep(0.02)
    ctrl_c(trial)


def kill(trial):
    trial.process.kill()


def terminate(trial):
    trial.process.terminate()


def kill_workers(trial):
    while trial.process.poll() is None:
        for each in trial.workers():
            try:
                each.kill()
            except psutil.NoSuchProcess:
                continue
        time.sleep(0.2)


CODES = {
    ctrl_c: (0, 3, 130),
    ctrl_c_twice: (0, 3, 130),
    kill: (-9,),
    terminate: (-15,),
    kill_workers: (0, 3),
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("mishap", CODES)
@pytest.mark.parametrize("command", COMMANDS)
def test_at_a_random_moment(start, command, mishap, seed):
    trial = start(*COMMANDS[command])
    wait_until(trial.workers)
    time.sleep(5 * random.Random(f"{command} {mishap.__name__} {seed}").random() ** 2)
    mishap(trial)
    code, output = trial.ending()
    # The policy is a poor one, and early bounds may already refute it.
    assert code in CODES[mishap] or (command, code) == ("verify policy", 1), output


# It answers uniformly, tells that it has, and then waits.
PATIENT = """
import pathlib, time
from nashcheck.solvers import Answer

def solve(problem, *, gap, time_limit):
    yield Answer([{}, {}])
    pathlib.Path("ready").touch()
    try:
        time.sleep(600)
    except KeyboardInterrupt:
        raise ImportError("a library that was loading") from None
"""
# It is caught in the midst of writing over the saved solution.
SAVING = """
import pathlib, time
from nashcheck.support.file_kinds import SOLUTION
from nashcheck.support.files import Output, atomic_write

def solve(problem, *, gap, time_limit):
    with atomic_write(Output("kept.solution", SOLUTION, force=True)):
        pathlib.Path("ready").touch()
        time.sleep(600)
"""


def at_work(start, tmp_path, solver, *arguments):
    (tmp_path / "mine.py").write_text(solver)
    trial = start(*arguments, "-s", tmp_path / "mine.py")
    wait_until((trial.folder / "ready").exists)
    return trial


@pytest.mark.slow
def test_ctrl_c_leaves_verify_inconclusive_with_its_bounds(start, tmp_path):
    trial = at_work(start, tmp_path, PATIENT, "verify", "kuhn", "--value", "-1/18")
    ctrl_c(trial)
    code, output = trial.ending()
    assert code == 3
    assert "too wide to judge -1/18" in output
    assert "stopped: interrupted" in output


def test_a_kill_in_the_midst_of_saving_leaves_no_draft(start, tmp_path):
    trial = at_work(start, tmp_path, SAVING, "solve", "kuhn", "--save", "kept.solution", "--force")
    assert list(trial.folder.glob("*.part"))
    kill(trial)
    trial.ending()


def test_a_kill_leaves_no_folder_of_an_uncached_solution(start, tmp_path):
    trial = at_work(start, tmp_path, PATIENT, "show", "kuhn", "--no-cache")
    kill(trial)
    trial.ending()


def test_a_killed_reaper_is_stood_in_for(start, tmp_path):
    trial = at_work(start, tmp_path, PATIENT, "solve", "kuhn")
    (reaper,) = (p for p in trial.processes() if "reaper.py" in str(p.info["cmdline"]))
    reaper.kill()
    ctrl_c(trial)
    assert trial.ending()[0] == 3
