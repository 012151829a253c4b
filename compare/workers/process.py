"""Starts a worker's process. It imports little, so that a command can call it before all else."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from nashcheck.support.machine import usable_cores
from nashcheck.support.reaper import Reaper, apart_from_terminal

# The worker gets our import path first, so that it finds nashcheck wherever we did. `-P` keeps
# a user's numpy.py in the current folder from being imported.
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from nashcheck.compare.workers.startup import start; start(sys.argv[2])"
)


class WorkerProcess:
    def __init__(self, expected_backend: str = "") -> None:
        self.reaper = Reaper()
        try:
            folder = self.reaper.new_folder()
            self.log = folder / "worker.log"
            self.popen = self._started(str(folder), expected_backend)
            self.reaper.register(self.popen.pid)
        except BaseException:
            self.reaper.close()
            raise

    def end(self) -> None:
        self.reaper.close()
        self.popen.kill()
        self.popen.wait()

    def _started(self, folder: str, expected_backend: str) -> subprocess.Popen[bytes]:
        # Left alone, these libraries would count the host's cores.
        threads = dict.fromkeys(("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"), str(usable_cores()))
        python = [sys.executable, "-P", "-X", "faulthandler"]
        with self.log.open("wb") as errors:
            return subprocess.Popen(
                [*python, "-c", _START, json.dumps(import_path()), expected_backend],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=threads | os.environ | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), folder),
                **apart_from_terminal(),
            )


_waiting: list[WorkerProcess] = []


@contextmanager
def head_start(expected_backend: str = "") -> Iterator[None]:
    """Start the block's first worker now, so that it loads its libraries while we load ours."""
    _waiting.append(WorkerProcess(expected_backend))
    try:
        yield
    finally:
        while _waiting:
            unused = _waiting.pop()
            with unused.popen:  # which closes its pipes
                unused.end()


def new_process() -> WorkerProcess:
    try:
        return _waiting.pop()
    except IndexError:
        return WorkerProcess()


def import_path() -> list[str]:
    return [os.path.abspath(entry) for entry in sys.path]
