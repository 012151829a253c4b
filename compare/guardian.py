"""Ends a worker, its children and its temporary folder when standard input closes.

Run as `guardian.py PID FOLDER`, with the parent holding the other end of the pipe. The pipe also
closes when the parent is killed outright, so nothing is left behind even then. A thread in the
worker could not do this: a solver's native code may never release the interpreter.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import time


def guard(worker: int, folder: str) -> None:
    sys.stdin.buffer.read()
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(worker)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(worker, signal.SIGKILL)
    for _ in range(20):
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):
            break
        time.sleep(0.05)


if __name__ == "__main__":
    guard(int(sys.argv[1]), sys.argv[2])
