"""Studies in real processes, killed and started again."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest
from processes import is_gone, wait_until

# On Kuhn poker it waits for as long as a file called "hold" exists.
GATE = """
import os, pathlib, time
from nashcheck.solvers.registry import backend

def solve(problem, *, gap, time_limit):
    folder = pathlib.Path({folder!r})
    if problem.game.name == "kuhn" and (folder / "hold").exists():
        (folder / "pid").write_text(str(os.getpid()))
        (folder / "held").touch()
        while (folder / "hold").exists():
            time.sleep(0.02)
    return backend("highs")(problem, gap=gap, time_limit=time_limit)
"""
VALUES = {"m.csv": 1 / 7, "rps": 0, "kuhn": -1 / 18, "liars-dice:1v1,sides=3,rule=normal": -1 / 9}
TIMINGS = ("seconds", "cpu_seconds", "curve", "curve_cpu_seconds", "peak_memory_mb", "finished")


@pytest.fixture
def study(tmp_path):
    folder = tmp_path / "study"
    folder.mkdir()
    (folder / "gate.py").write_text(GATE.format(folder=str(folder)))
    (folder / "m.csv").write_text("3,-1\n-2,1\n")
    (folder / "s.toml").write_text(f'games = {json.dumps(list(VALUES))}\nsolvers = "gate.py"\n')
    return folder / "s.toml"


@pytest.fixture
def start():
    """Starts Python, and ends at the test's end whatever is still running."""
    with ExitStack() as stack:

        def started(*arguments, **options):
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
            command = [sys.executable, *map(str, arguments)]
            process = stack.enter_context(subprocess.Popen(command, **pipes | options))
            stack.callback(process.kill)
            return process

        yield started


def hold_at_kuhn(study, start, *options):
    """A running study, and the process of its run on Kuhn poker."""
    study.with_name("hold").touch()
    process = start("-m", "nashcheck.cli", "study", study, "--json", *options)
    wait_until(lambda: study.with_name("held").exists() or process.poll() is not None)
    assert process.poll() is None, process.communicate()
    return process, psutil.Process(int(study.with_name("pid").read_text()))


def rows(study):
    return [json.loads(line) for line in study.with_suffix(".jsonl").read_text().splitlines()]


def untimed(study):
    return [{key: row[key] for key in row if key not in TIMINGS} for row in rows(study)]


def assert_whole(study):
    assert sorted(row["game"] for row in rows(study)) == sorted(VALUES)
    for row in rows(study):
        assert row["status"] == "solved"
        assert row["value"] == pytest.approx(VALUES[row["game"]], abs=1e-9)


def test_killed_halfway_and_started_again_equals_unbroken(study, start, cli):
    assert cli("study", study).code == 0
    assert_whole(study)
    unbroken = untimed(study)
    assert all(row["alone"] and row["machine"]["cores"] for row in unbroken)
    study.with_suffix(".jsonl").unlink()

    process, solver = hold_at_kuhn(study, start)
    process.kill()
    wait_until(lambda: is_gone(solver))
    assert len(rows(study)) == 2
    study.with_name("hold").unlink()
    again = cli("study", study, "--json").json
    assert (again["reused"], again["ran"]) == (2, 2)
    assert untimed(study) == unbroken

    before = study.with_suffix(".jsonl").read_bytes()
    assert cli("study", study, "--json").json["ran"] == 0
    assert study.with_suffix(".jsonl").read_bytes() == before
    study.with_name("m.csv").write_text("3,0\n0,1\n")
    assert cli("study", study, "--json").json["ran"] == 1
    assert [row["value"] for row in rows(study) if row["game"] == "m.csv"] == [pytest.approx(0.75)]


@pytest.mark.slow
def test_a_second_start_waits_and_repeats_nothing(study, start):
    first, _ = hold_at_kuhn(study, start)
    second = start("-m", "nashcheck.cli", "study", study, "--json")
    assert "waiting" in second.stderr.readline()
    study.with_name("hold").unlink()
    assert [json.loads(each.communicate()[0])["ran"] for each in (first, second)] == [4, 0]
    assert_whole(study)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
@pytest.mark.parametrize("jobs", [pytest.param(1, marks=pytest.mark.slow), 2])
def test_ctrl_c_keeps_the_finished_runs_and_no_half_one(study, start, jobs):
    process, solver = hold_at_kuhn(study, start, "--jobs", jobs)
    finished = 2 if jobs == 1 else 3
    wait_until(lambda: study.with_suffix(".jsonl").read_text().count("\n") == finished)
    process.send_signal(signal.SIGINT)
    assert json.loads(process.communicate()[0])["missing"] == 4 - finished
    assert process.returncode == 3
    assert is_gone(solver)
    assert [(r["status"], r["alone"]) for r in rows(study)] == [("solved", jobs == 1)] * finished


def test_a_false_claim_ends_the_study_with_1(study, cli):
    study.with_name("liar.py").write_text(
        "from nashcheck.solvers import Answer\n"
        "def solve(problem, **options):\n    return Answer(({}, {}), claimed=0.5)\n"
    )
    study.write_text('games = "rps"\nsolvers = "liar.py"')
    outcome = cli("study", study, "--report", study.with_suffix(".tex"))
    assert outcome.code == 1
    assert "claimed the value 0.5" in outcome.out
    assert "claimed the value 0.5" in study.with_suffix(".tex").read_text()


def test_a_scheduler_that_is_not_there_is_named(study, cli, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("nashcheck.compare.workers.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        refused = cli("study", study, "--scheduler", address)
    assert refused.code == 2
    assert f"cannot reach a Dask scheduler at {address}" in refused.err


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_mid_run_ends_whole(study, start, tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "processes": False}
    options = {"protocol": "tcp://", "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=0, **loopback, **options) as cluster:
        address = cluster.scheduler_address
        assert address.startswith("tcp://127.0.0.1:")
        # The workers start in a folder that has none of the study's files.
        (elsewhere := tmp_path / "elsewhere").mkdir()
        arguments = ["-m", "distributed.cli.dask_worker", address, "--nthreads", 1, "--no-nanny"]
        arguments += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        workers = [start(*arguments, cwd=elsewhere, stderr=subprocess.DEVNULL) for _ in range(2)]
        wait_until(lambda: len(cluster.scheduler.workers) == 2)

        process, solver = hold_at_kuhn(study, start, "--scheduler", address)
        for each in (psutil.Process(), *(psutil.Process(p.pid) for p in (process, *workers))):
            assert {link.laddr.ip for link in each.net_connections("tcp")} == {"127.0.0.1"}
        [busy] = [each for each in workers if each.pid in [p.pid for p in solver.parents()]]
        busy.kill()
        wait_until(lambda: is_gone(solver))
        study.with_name("hold").unlink()
        output, errors = process.communicate(timeout=180)
        assert process.returncode == 0, errors
        assert json.loads(output)["ran"] == 4
        [survivor] = [each for each in workers if each is not busy]
        left = psutil.Process(survivor.pid).children(recursive=True)
        assert not [each for each in left if "workers.startup" in " ".join(each.cmdline())]
        survivor.kill()
    assert_whole(study)
    assert not any(row["alone"] for row in rows(study))
