"""Starts a program that cannot outlive us, even if we are killed outright."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from nashcheck.support.reaper import Reaper, apart_from_terminal

# A process, and what ends it with its descendants.
Started = tuple[subprocess.Popen[bytes], Callable[[], None]]

_KEEPER = Path(__file__).with_name("keeper.py")


def start(command: Sequence[str | Path], **options: Any) -> Started:
    """`options` are those of `Popen`, and like that it raises `OSError`."""
    under = _under_keeper if sys.platform == "linux" else _under_reaper
    return under(command, options | apart_from_terminal())


def _under_keeper(command: Sequence[str | Path], options: dict[str, Any]) -> Started:
    ours, theirs = socket.socketpair()
    try:
        with theirs:
            keeper = [sys.executable, "-I", "-S", str(_KEEPER), str(theirs.fileno())]
            popen: subprocess.Popen[bytes]
            popen = subprocess.Popen([*keeper, *command], pass_fds=[theirs.fileno()], **options)
        if not (told := ours.recv(1000).decode()).isdecimal():
            popen.communicate()
            raise OSError(None, told or "its keeper ended")
    except BaseException:
        ours.close()
        raise

    def end() -> None:
        with ours:
            ours.shutdown(socket.SHUT_RDWR)
        if popen.wait() == -signal.SIGKILL:  # perhaps by somebody who killed only the keeper
            with contextlib.suppress(OSError):
                os.killpg(int(told), signal.SIGKILL)

    return popen, end


def _under_reaper(command: Sequence[str | Path], options: dict[str, Any]) -> Started:
    """It ends only the program's process group."""
    reaper = Reaper()
    try:
        popen = subprocess.Popen(command, **options)
    except OSError:
        reaper.close()
        raise
    reaper.register(popen.pid)
    return popen, reaper.close
