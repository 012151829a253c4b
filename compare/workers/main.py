"""The worker process: takes jobs on standard input, and reports on standard output.

Messages are pickled `(kind, content)` pairs, and pass only between our own processes.
"""

import _thread
import gc
import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO

from nashcheck.games.formats.packing import pack_strategy
from nashcheck.solvers import Solution
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.run.record import INTERRUPTED
from nashcheck.solvers.run.state import State
from nashcheck.solvers.stored.resuming import Resumed
from nashcheck.solvers.stored.saving import Saver
from nashcheck.support.errors import InputError

from . import memory
from .job import Job


class _Service:
    def __init__(self, inbox: BinaryIO, outbox: BinaryIO) -> None:
        self._inbox, self._outbox = inbox, outbox
        self._jobs: queue.SimpleQueue[tuple[list[str], str, bytes]] = queue.SimpleQueue()
        self._solving = False

    def serve(self) -> None:
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._listen, daemon=True).start()
        while True:
            sys.path[:], folder, pickled_job = self._jobs.get()
            os.chdir(folder)
            with _with_own_function(pickle.loads(pickled_job)) as job:
                self._do(job)
            del job
            gc.collect()
            memory.give_back()
            self._send("idle", None)

    def _listen(self) -> None:
        while True:
            try:
                kind, content = pickle.load(self._inbox)
            except EOFError:
                os._exit(0)
            if kind == "job":
                self._jobs.put(content)
            elif hasattr(signal, "pthread_kill"):  # a real signal also wakes a sleeping solver
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            else:
                _thread.interrupt_main()

    def _interrupt(self, *_: object) -> None:
        if self._solving:
            self._solving = False
            raise KeyboardInterrupt

    def _send(self, kind: str, content: Any) -> None:
        self._outbox.write(pickle.dumps((kind, content), pickle.HIGHEST_PROTOCOL))
        self._outbox.flush()

    def _do(self, job: Job) -> None:
        memory.reset_peak()
        saver = Saver(job.save, job.game) if job.save else None
        driver = Driver(
            job.game,
            job.solver,
            job.settings,
            Resumed.from_file(job.resume, job.game) if job.resume else None,
            on_progress=lambda run: self._send("progress", run),
            on_phase=lambda phase, used: self._send("phase", (phase, used)),
            on_checkpoint=partial(self._save, saver) if saver else None,
            on_headway=partial(self._send, "headway"),
        )
        self._send("phase", ("solve", 0.0))
        self._solving = True
        solution = driver.run()
        interrupted, self._solving = not self._solving, False
        # A library that is interrupted while it loads may raise anything in place of Ctrl-C.
        if interrupted and driver.error:
            run = replace(solution.run, status="stopped", reason=INTERRUPTED)
            solution = replace(solution, run=run)
        self._send("phase", ("finish", 0.0))
        solution = replace(solution, run=replace(solution.run, peak_memory_mb=memory.peak_mb()))
        if saver and solution.profile:
            self._save(saver, solution, driver.state())
        kept = solution.profile if job.keep_profile else None
        self._send("done", (solution.run, kept and [pack_strategy(each) for each in kept]))

    def _save(self, saver: Saver, solution: Solution, state: State | None) -> None:
        try:
            saver.save_resumable(solution.run, solution.strategies, state)
        except InputError as error:
            self._send("saved", error)
        else:
            self._send("saved", None)


@contextmanager
def _with_own_function(job: Job) -> Iterator[Job]:
    script = job.solver.script
    with script.run_again() if script else nullcontext(job.solver.function) as function:
        yield replace(job, solver=replace(job.solver, function=function))


def main() -> None:
    # Whatever a solver prints or reads must not touch the two pipes.
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _Service(inbox, outbox).serve()
