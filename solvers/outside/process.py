"""A running program that is not trusted to answer, to stay quiet, or to end.

Each of its pipes has a thread, so none of them can block the run. Whatever goes wrong becomes a
`SolverFailed` that says what, with the program's last words.
"""

import contextlib
import math
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, Self

from nashcheck.support.document.text import one_line

from ..interface import GaveUp, SolverFailed
from ..run.clock import Clock
from ..run.record import TIME_LIMIT
from .starting import start

_POLL_SECONDS = 0.05
# An answer may come this long after the time limit, which is less than a worker's own grace.
_GRACE_SECONDS = 1.0
# A program that uses no processor for this long waits for something, and so do we.
_MOST_IDLE_SECONDS = 30.0
# For a program to end by itself once its input has, or for its pipes to empty once it has ended.
_ENDING_SECONDS = 0.3
_MOST_ERROR_BYTES = 64 * 2**20  # from one question to the next
_LAST_WORDS, _QUOTED = 400, 60


class Ended(SolverFailed):
    """The program ended by itself, with exit code 0, where an answer was due."""


class Process:
    """Use it in a `with` block, which it and its children do not outlive."""

    def __init__(
        self,
        command: Sequence[str | Path],
        clock: Clock,
        longest_line: int,
        folder: str | Path,
        variables: Mapping[str, str] | None = None,
    ) -> None:
        self._clock, self._longest_line = clock, longest_line
        self._to_write: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._written: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=1)  # b"" is the output's end
        self._errors, self._error_bytes = b"", 0
        self._closed, self._asked, self._charged = False, False, 0.0
        with clock.phase("setup"):
            import psutil

            self._psutil = psutil
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            try:
                self._popen, self._end = start(command, cwd=folder, env=variables, **pipes)
            except OSError as error:
                raise self.failure(f"cannot be started: {error.strerror}") from None
            self._threads = [
                _serving(self._write, self._popen.stdin),
                _serving(self._read, self._popen.stdout),
                _serving(self._read_errors, self._popen.stderr),
            ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *exception: object) -> None:
        with self._clock.phase("setup"):
            family = self._family()
            try:
                self._to_write.put(None)
                if kind in (None, GeneratorExit):
                    self._has_ended(within=_ENDING_SECONDS)
            finally:
                self._closed = True
                self._end()
                for member in family:  # with no keeper, some may have left the group
                    with contextlib.suppress(self._psutil.Error):
                        member.kill()
                self._popen.wait()

    def send(self, text: str) -> None:
        """Returns once it has been read, or nearly. Nothing is to be printed meanwhile."""
        self._to_write.put(text.encode())
        for _ in self._waiting("read its input"):
            with contextlib.suppress(queue.Empty):
                self._written.get(timeout=_POLL_SECONDS)
                return
            self._refuse_unasked()

    def ask(self, question: str, expected_seconds: float = 0.0) -> bytes:
        """Sends a line, and returns the next line that is not blank."""
        if self._asked:
            self._refuse_unasked()
        self._asked, self._error_bytes = True, 0
        self._to_write.put(f"{question}\n".encode())
        for _ in self._waiting("answer", expected_seconds):
            with contextlib.suppress(queue.Empty):
                if not (line := self._lines.get(timeout=_POLL_SECONDS)):
                    break
                self._refuse_flood(line)
                cut_short = not line.endswith(b"\n") and self._has_ended(within=_GRACE_SECONDS)
                if cut_short and self._popen.returncode:
                    break
                return line
        raise self._cause_of_end()

    def charge_cpu(self) -> None:
        """Adds its processor time since the last call to the clock's, if that is solving."""
        with self._clock.phase("setup"):
            before, self._charged = self._charged, max(self._charged, self._cpu_seconds())
        self._clock.add_cpu(self._charged - before)

    def failure(self, what: str, kind: type[SolverFailed] = SolverFailed) -> SolverFailed:
        words = " ".join(self._errors.decode(errors="replace").split())[-_LAST_WORDS:]
        said = f"; its standard error ends: {one_line(words)}" if words else ""
        return kind(f"the program {what}{said}")

    def _waiting(self, to_do: str, expected_seconds: float = 0.0) -> Iterator[None]:
        """Yields for as long as it is worth waiting."""
        clock = self._clock
        started = looked = busy = time.monotonic()
        cpu_seconds, ended = -1.0, math.inf
        while True:
            yield
            now = time.monotonic()
            if self._error_bytes > _MOST_ERROR_BYTES:
                megabytes = _MOST_ERROR_BYTES // 2**20
                raise self.failure(f"flooded its standard error, with over {megabytes} MB")
            # A child of it may hold its pipes open.
            if self._has_ended() and now - (ended := min(ended, now)) > _ENDING_SECONDS:
                if self._lines.empty():
                    raise self._cause_of_end()
            elif clock.used > clock.limit + _GRACE_SECONDS:
                if now - started < max(10 * expected_seconds, _GRACE_SECONDS):
                    raise GaveUp(TIME_LIMIT)
                raise self.failure(f"hung: at the time limit, it had yet to {to_do}")
            elif now - looked > 1:
                looked, before, cpu_seconds = now, cpu_seconds, self._cpu_seconds()
                busy = now if cpu_seconds != before else busy
                if now - busy > _MOST_IDLE_SECONDS:
                    idle = f"it was to {to_do}, and sat idle for {_MOST_IDLE_SECONDS:g} s"
                    raise self.failure(f"hung: {idle}, as if it had not flushed its output")

    def _refuse_unasked(self) -> None:
        if not self._lines.empty():
            if not (line := self._lines.get()):
                raise self._cause_of_end()
            self._refuse_flood(line)
            raise self.failure(f"printed a line that was not asked for: {quoted(line)}")

    def _refuse_flood(self, line: bytes) -> None:
        if len(line) > self._longest_line:
            raise self.failure(f"flooded its output, with over {self._longest_line:,} bytes")

    def _cause_of_end(self) -> SolverFailed:
        if not self._has_ended(within=_GRACE_SECONDS):
            return self.failure("closed its output")
        self._threads[-1].join(_ENDING_SECONDS)
        if (code := self._popen.returncode) == 0:
            return self.failure("ended without an answer", Ended)
        if -code in list(signal.Signals):
            return self.failure(f"crashed with {signal.Signals(-code).name}")
        return self.failure(f"crashed with exit code {code}")

    def _has_ended(self, within: float = 0.0) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._popen.wait(within)
        return self._popen.returncode is not None

    def _family(self) -> list[Any]:
        if self._popen.returncode is None:
            with contextlib.suppress(self._psutil.Error):
                own = self._psutil.Process(self._popen.pid)
                return [own, *own.children(recursive=True)]
        return []

    def _cpu_seconds(self) -> float:
        total = 0.0
        for member in self._family():
            with contextlib.suppress(self._psutil.Error):
                total += sum(member.cpu_times()[:4])  # its own, and its ended children's
        return total

    def _write(self, pipe: IO[bytes]) -> None:
        for data in iter(self._to_write.get, None):
            with contextlib.suppress(OSError):  # why it reads no more shows when it is asked
                pipe.write(data)
                pipe.flush()
            self._written.put(True)

    def _read(self, pipe: IO[bytes]) -> None:
        line = b""
        while not self._closed:
            line += (more := pipe.readline(self._longest_line + 1))
            if more.isspace() and len(line) <= self._longest_line:
                continue
            while not self._closed:
                with contextlib.suppress(queue.Full):
                    self._lines.put(line if more else b"", timeout=_POLL_SECONDS)
                    break
            if not more:
                return
            line = b""

    def _read_errors(self, pipe: Any) -> None:
        while not self._closed and (data := pipe.read1()):
            self._errors = (self._errors + data)[-4 * _LAST_WORDS :]
            self._error_bytes += len(data)


def quoted(output: bytes) -> str:
    text = output.strip()[: _QUOTED + 1].decode(errors="replace")
    return repr(text if len(text) <= _QUOTED else f"{text[:_QUOTED]}...")


def _serving(serve: Any, pipe: Any) -> threading.Thread:
    def run() -> None:
        with contextlib.suppress(OSError), pipe:
            serve(pipe)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
