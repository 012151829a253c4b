"""Limits hold from the first byte and follow the container; other systems are allowed for."""

import os
import signal
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest
from made_results import made

from nashcheck.compare.study.store import is_final
from nashcheck.compare.workers.handle import Worker
from nashcheck.games import Terminal
from nashcheck.solvers import loading, solve
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.lp import cbc
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings
from nashcheck.support import machine

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals")
GB = 2**30


def forever(*_):
    while True:
        time.sleep(0.01)


class Greedy:
    start = 0

    def node(self, state):
        held = []
        while len(held) < 200:
            held.append(b"x" * 10_000_000)
            time.sleep(0.01)
        return Terminal(0)


def test_loading_is_stopped_at_the_memory_limit():
    stopped = solve(Greedy, memory_limit=100)
    assert (stopped.status, stopped.reason, stopped.lower) == ("stopped", "memory limit", None)


def test_loading_is_stopped_at_the_time_limit(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_FREE_SECONDS", 0)
    (slow := tmp_path / "slow.py").write_text("import time\nwhile True: time.sleep(0.01)")
    solved = cli("solve", slow, "--time-limit", 0.1, "--json")
    assert (solved.code, solved.json["status"], solved.json["reason"]) == (
        3,
        "stopped",
        "time limit",
    )
    compared = cli("compare", slow, "--time-limit", 0.1, "--mistakes", "--json")
    assert {run["reason"] for run in compared.json["games"][0]["runs"]} == {"time limit"}
    for command in (["show"], ["play"], ["verify", "--value", "0"]):
        assert "passed the time limit" in cli(*command, slow, "--time-limit", 0.1).err


def test_cbc_keeps_its_time_limit_while_its_model_is_written(monkeypatch):
    monkeypatch.setattr(cbc, "_model", forever)
    assert solve("kuhn", "cbc", time_limit=0.2).reason == "time limit"


@posix
@pytest.mark.slow
@pytest.mark.parametrize("backend", ["glop", "highs", "cbc"])
def test_an_lp_solver_hears_ctrl_c(backend):
    """Each would take minutes, and only that tells a solver that heard from one that finished."""
    game = loading.load_within("liars-dice:2v1,sides=5", Settings())
    timer = threading.Timer(8, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    run = Driver(game, load_solver(backend), Settings()).run().run
    timer.cancel()
    assert run.reason == "interrupted"
    assert sum(run.seconds.values()) < 40


@posix
@pytest.mark.parametrize("program", [b"\x7fELF of another processor", b"#!/bin/sh\nkill -ILL $$"])
def test_a_cbc_that_cannot_run_here_is_skipped(tmp_path, monkeypatch, program):
    import pulp

    (path := tmp_path / "cbc").write_bytes(program)
    path.chmod(0o755)
    monkeypatch.setattr(pulp.PULP_CBC_CMD, "pulp_cbc_path", str(path))
    run = Driver(loading.load_within("rps", Settings()), load_solver("cbc"), Settings()).run()
    assert run.status == "skipped"


@pytest.mark.slow
def test_everything_but_glop_works_without_or_tools():
    program = """
import sys; sys.modules["ortools"] = None
from nashcheck.solvers import solve
for options in {}, {"exact": True}, {"refine": "punish"}, {"solver": "grow"}:
    assert solve("liars-dice:sides=3", **options).status == "solved", options
assert solve("liars-dice:sides=5").status == "solved"
"""
    subprocess.run([sys.executable, "-P", "-c", program], check=True)


@pytest.mark.parametrize(
    ("system", "code", "log", "final"),
    [
        ("linux", -signal.SIGTERM, "", False),
        ("linux", -signal.SIGSEGV, "", True),
        ("linux", 1, "", True),
        ("win32", 1, "", False),
        ("win32", 0xC000013A, "", False),
        ("win32", 1, 'Traceback:\n  File "mine.py"\nOSError', True),
        ("win32", 0xC0000005, "", True),
    ],
)
def test_a_run_killed_from_outside_is_not_final(tmp_path, monkeypatch, system, code, log, final):
    (tmp_path / "log").write_text(log)
    dead = SimpleNamespace(_log=tmp_path / "log", _process=SimpleNamespace(wait=lambda **_: code))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        death, reason = Worker.cause_of_death(dead)
    result = made(run={"status": "failed", "reason": reason, "death": death})
    assert is_final(result) == final
    # Earlier files have only the reason.
    stored = {key: fact for key, fact in result.to_json().items() if key != "death"}
    assert type(result).from_json(stored).run.death == death


CONTAINERS = {
    "version 2, limited from above": (
        "0::/pod/box",
        {
            "pod/box/memory.max": "max",
            "pod/box/memory.current": 1,
            "pod/box/cpu.max": "max 100000",
            "pod/memory.max": GB // 2,
            "pod/memory.current": GB // 2,
            "pod/memory.stat": f"anon 1\ninactive_file {GB // 8}\nactive_file {GB // 8}\n",
            "pod/cpu.max": "50000 100000",
        },
    ),
    "version 2, slowed below its hard limit": (
        "0::/job",
        {
            "job/memory.max": 4 * GB,
            "job/memory.high": GB // 2,
            "job/memory.current": GB // 4,
            "job/cpu.max": "100000 100000",
        },
    ),
    "version 1, with the host's path": (
        "4:memory:/docker/abc\n1:cpu,cpuacct:/docker/abc",
        {
            "memory/memory.limit_in_bytes": GB // 2,
            "memory/memory.usage_in_bytes": GB // 4,
            "cpu,cpuacct/cpu.cfs_quota_us": 100000,
            "cpu,cpuacct/cpu.cfs_period_us": 100000,
        },
    ),
}


@pytest.mark.parametrize("container", CONTAINERS)
def test_defaults_follow_the_container(tmp_path, monkeypatch, container):
    own, files = CONTAINERS[container]
    for name, content in {**files, "own": own}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{content}\n")
    monkeypatch.setattr(machine, "_GROUPS", tmp_path)
    monkeypatch.setattr(machine, "_OWN_GROUPS", tmp_path / "own")
    assert (machine.usable_cores(), machine.total_bytes()) == (1, GB // 2)
    assert Settings().memory_bytes() == 0.8 * GB / 4


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="it needs processor affinity")
def test_defaults_follow_the_cores_that_the_process_may_use():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert machine.usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)
