"""A handle on one worker process."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from typing import Any

import cloudpickle

from nashcheck.games.formats.packing import pack_game, unpack_game
from nashcheck.solvers.run.record import Death
from nashcheck.support.errors import InputError
from nashcheck.support.files import drafts_pattern

from .job import Job
from .process import import_path, new_process

KILLED = "the worker was killed by something outside, each time that Dask tried"
_LOG_TAIL = 2000
UNPICKLABLE = (TypeError, ValueError, AttributeError, pickle.PicklingError)
_SENT_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT")
# Windows has no such signals. These are the exit codes that its ways of ending a process leave.
_ENDED_ON_WINDOWS = (1, 15, 0xFFFFFFFF, 0xC000013A, 0x40010004)


class Worker:
    def __init__(self) -> None:
        self._started = new_process()
        self._process, self._log = self._started.popen, self._started.log
        self._inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[tuple[str, Any] | None] = queue.SimpleQueue()
        # What it held after its first job: its libraries, and nothing of a game.
        self.resting_mb: float | None = None
        # From the end of a job until it has said that the job's memory is freed.
        self.is_tidying = False
        threading.Thread(target=self._read, daemon=True).start()
        threading.Thread(target=self._write, daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def start(self, job: Job) -> None:
        pickled = _pickled(job)
        if job.save:
            self._started.reaper.register(drafts_pattern(job.save.path, self.pid))
        self._outbox.put(("job", (import_path(), os.getcwd(), pickled)))

    def ask_to_stop(self) -> None:
        self._outbox.put(("stop", None))

    def receive(self, timeout: float) -> tuple[str, Any]:
        """The next message; "quiet" if none comes in time, and "gone" once the process has died."""
        try:
            return self._inbox.get(timeout=timeout)
        except queue.Empty:
            return ("quiet" if self.alive else "gone"), None

    def cause_of_death(self) -> tuple[Death, str]:
        """Its kind, and the same in words."""
        try:
            code = self._process.wait(timeout=2)
        except subprocess.TimeoutExpired:
            return "hung", "the worker stopped answering"
        if code < 0:
            name = signal.Signals(-code).name if -code in signal.valid_signals() else -code
            if name in _SENT_FROM_OUTSIDE:
                return "killed", f"the worker was killed by {name}"
            return "crashed", f"the worker crashed with {name}"
        tail = ""
        with contextlib.suppress(OSError), self._log.open("rb") as log:
            log.seek(max(0, self._log.stat().st_size - _LOG_TAIL))
            tail = log.read().decode(errors="replace").strip()
        if sys.platform == "win32" and code in _ENDED_ON_WINDOWS and '  File "' not in tail:
            return "killed", "the worker was killed by another process"
        last = tail.rpartition("\n")[2]
        reason = f"the worker crashed with exit code {code}"
        return "crashed", f"{reason}: {last}" if last else reason

    def close(self) -> None:
        self._outbox.put(None)
        self._started.end()

    def _read(self) -> None:
        assert self._process.stdout
        # Any failure to read a message means that the worker died while writing it.
        with self._process.stdout as pipe, contextlib.suppress(Exception):
            while True:
                self._inbox.put(pickle.load(pipe))
        self._inbox.put(("gone", None))

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            for message in iter(self._outbox.get, None):
                pickle.dump(message, pipe)
                pipe.flush()


def _pickled(job: Job) -> bytes:
    """A solver's file is run again by the worker, unless it has changed or is not here."""
    solver = job.solver
    if solver.script and solver.script.is_unchanged():
        job = replace(job, solver=replace(solver, function=NotImplementedError))
    elif solver.script:
        job = replace(job, solver=replace(solver, script=None))
    with contextlib.suppress(*UNPICKLABLE):
        return cloudpickle.dumps(job)
    try:
        # The game's class may hold a lock or an open file. Its rules alone can always be sent.
        return cloudpickle.dumps(replace(job, game=unpack_game(*pack_game(job.game))))
    except UNPICKLABLE as error:
        raise InputError(
            f"{solver.name} on {job.game.name} cannot be sent to a worker process: {error}"
        ) from error
