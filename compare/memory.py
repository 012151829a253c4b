"""A process's memory. Linux keeps an exact peak; elsewhere the parent's samples stand alone."""

import contextlib
import ctypes
import re
import sys
from pathlib import Path


def reset_peak() -> None:
    with contextlib.suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")


def peak_mb() -> float | None:
    try:
        found = re.search(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())
    except OSError:
        return None
    return int(found[1]) / 1024 if found else None


def give_back() -> None:
    """Return freed memory to the system, so that it does not count towards the next run."""
    if sys.platform == "linux":
        with contextlib.suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)


def resident_mb(pid: int) -> float:
    """The memory in use by a process and all its children."""
    import psutil

    total = 0
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total / 2**20
