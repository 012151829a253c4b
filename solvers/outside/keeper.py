"""On Linux, the parent of a running program, so that none of its descendants can get away.

It adopts those that are orphaned, as a daemon is. When the program ends, or the line to nashcheck
closes, it kills them all, and then ends as the program did.
This file is a script, with nothing but the standard library: `keeper.py LINE PROGRAM...`.
"""

import contextlib
import ctypes
import os
import resource
import signal
import sys
import threading

_PR_SET_CHILD_SUBREAPER = 36


def keep(line: int, command: list[str]) -> None:
    """`line` is a socket, which is sent the program's process id, or why it did not start."""
    os.set_inheritable(line, False)
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    ignored_by_python = (signal.SIGPIPE, signal.SIGXFSZ)
    try:
        program = os.posix_spawnp(
            command[0], command, os.environ, setsid=True, setsigdef=ignored_by_python
        )
    except OSError as error:
        os.write(line, str(error.strerror).encode())
        return
    for meant_for_nashcheck in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(meant_for_nashcheck, signal.SIG_IGN)
    os.closerange(0, 3)  # or its pipes would stay open once it has closed them
    threading.Thread(target=_kill_on_close, args=(line, program), daemon=True).start()
    while (ended := os.wait())[0] != program:
        pass
    _kill_the_rest(program)
    _end_with(os.waitstatus_to_exitcode(ended[1]))


def _kill_on_close(line: int, program: int) -> None:
    with contextlib.suppress(OSError):
        os.write(line, str(program).encode())
        os.read(line, 1)
    os.kill(program, signal.SIGKILL)


def _kill_the_rest(program: int) -> None:
    with contextlib.suppress(OSError):
        os.killpg(program, signal.SIGKILL)
    # As each child dies, its own children become ours.
    with contextlib.suppress(OSError):
        while children := _children():
            for child in children:
                os.kill(child, signal.SIGKILL)
            for child in children:
                os.waitpid(child, 0)


def _children() -> list[int]:
    with open(f"/proc/self/task/{os.getpid()}/children") as listed:
        return [int(child) for child in listed.read().split()]


def _end_with(code: int) -> None:
    if code < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if -code != signal.SIGKILL:
            signal.signal(-code, signal.SIG_DFL)
        signal.raise_signal(-code)
    os._exit(code)


if __name__ == "__main__":
    keep(int(sys.argv[1]), sys.argv[2:])
