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

    total, family = 0, [pid]
    for member in family:
        with contextlib.suppress(psutil.Error, OSError):
            process = psutil.Process(member)
            total += process.memory_info().rss
            # psutil finds children by reading every process, which is too slow to do this often.
            lists = list(Path(f"/proc/{member}/task").glob("*/children"))
            if lists:
                family += [int(child) for each in lists for child in each.read_text().split()]
            else:
                family += [child.pid for child in process.children()]
    return total / 2**20
