"""A small process that ends others and removes temporary files, even if we are killed outright.

It is told what to clear on its standard input, and does so when that pipe closes. A thread in the
worker could not do this: a solver's native code may never release the interpreter.
This file also runs as a script, with nothing but the standard library.
"""

import contextlib
import glob
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def apart_from_terminal() -> dict[str, Any]:
    """The options of `Popen` for a process that must not hear the terminal's Ctrl-C."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


class Reaper:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **apart_from_terminal(),
        )
        self._targets: list[int | str] = []

    def register(self, target: int | str) -> None:
        """A number is a process that leads a session, and text is a pattern of paths."""
        assert self._process.stdin
        if target not in self._targets:
            self._targets.append(target)
            with contextlib.suppress(OSError):
                self._process.stdin.write(f"{json.dumps(target)}\n".encode())

    def new_folder(self) -> Path:
        folder = Path(tempfile.gettempdir(), f"nashcheck-{os.urandom(8).hex()}")
        # It is registered before it exists, so that no moment is left for a kill to strand it.
        self.register(glob.escape(str(folder)))
        folder.mkdir(mode=0o700)
        return folder

    def close(self) -> None:
        """Clear everything now."""
        self._process.communicate()
        if self._process.returncode:  # somebody killed it
            _clear(self._targets)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that outlives neither the block nor this process."""
    with contextlib.closing(Reaper()) as reaper:
        yield reaper.new_folder()


def _clear(targets: list[int | str]) -> None:
    for leader in (target for target in targets if isinstance(target, int)):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(leader)], capture_output=True)
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(leader, signal.SIGKILL)
    patterns = [target for target in targets if isinstance(target, str)]
    # A dying process may still hold a file, or be making one.
    for attempt in range(20):
        if not (paths := [path for pattern in patterns for path in glob.glob(pattern)]):
            return
        time.sleep(0.05 if attempt else 0)
        for path in paths:
            with contextlib.suppress(OSError):
                (shutil.rmtree if os.path.isdir(path) else os.unlink)(path)


if __name__ == "__main__":
    _clear([json.loads(line) for line in sys.stdin.buffer if line.endswith(b"\n")])
