"""Starts a command's worker before all else, so that the two load their libraries side by side."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from itertools import pairwise

from nashcheck.compare.workers.process import head_start

from .exit_codes import INTERRUPTED


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code."""
    given = list(sys.argv[1:] if arguments is None else arguments)
    try:
        return _run(given, is_whole_process=arguments is None)
    except KeyboardInterrupt:  # while the command loads, or as it ends
        print("nashcheck: interrupted", file=sys.stderr)
        return INTERRUPTED


def _run(given: list[str], is_whole_process: bool) -> int:
    with ExitStack() as stack:
        with suppress(OSError):  # The command will meet it again, and tell of it.
            if given[:1] == ["solve"]:
                stack.enter_context(head_start(_expected_backend(given)))
            elif given[:1] == ["compare"]:
                stack.enter_context(head_start())
        from .app import run

        return run(given, is_whole_process)


def _expected_backend(given: list[str]) -> str:
    """A guess, as the options are read only after the slow imports. A wrong one costs only time."""
    named = (word for flag, word in pairwise(given) if flag in ("-s", "--solver"))
    return next(named, "auto").partition(":")[0]
