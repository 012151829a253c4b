"""The results file: JSON Lines, one line for each run, appended as the run ends."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import filelock

from nashcheck.games.errors import FormatError, InputError
from nashcheck.games.support.files import check_writable, write_text
from nashcheck.games.support.text import read_text

from ..results.result import FORMAT, Origin, Result

_LINE_START = json.dumps({"format": FORMAT})[:-1]


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def parse_results(text: str, name: str) -> list[Result]:
    """A last line that a kill or a full disk cut short is no result. Other damage is refused."""
    results = []
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            results.append(Result.from_json(parse_json(line)))
        except FormatError as error:
            raise FormatError(f"{name}, line {number}: {error}") from None
        except ValueError as error:
            cause = str(error)
            if isinstance(error, json.JSONDecodeError):
                ours = line.startswith(_LINE_START) or _LINE_START.startswith(line)
                if ours and number == len(lines):
                    break
                cause = f"it is not JSON at column {error.colno}"
            raise FormatError(
                f"{name}, line {number} is not a result of nashcheck: {cause}"
            ) from None
    return results


def read_results(path: Path) -> list[Result]:
    return parse_results(read_text(path), str(path)) if path.exists() else []


def old_results_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.old{path.suffix}")


@contextmanager
def locked(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Only one process at a time writes a results file. A kill frees the lock too."""
    check_writable(path)
    lock = filelock.FileLock(f"{os.path.realpath(path)}.lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        on_wait()
        lock.acquire(poll_interval=0.2)
    try:
        yield
    finally:
        # Unlink before releasing. A waiter who then wins the unlinked file notices, and retries.
        with suppress(OSError):
            os.unlink(lock.lock_file)
        lock.release()


def reconcile(path: Path, keys: Collection[str], study: Origin) -> dict[str, Result]:
    """Leave in the file those of the study's results that it still asks for, and return them.

    The others move to a file beside it, from where they return if they are asked for again.
    """
    old_path = old_results_path(path)
    old, current = read_results(old_path), read_results(path)
    others = {r.key: r for r in current if r.key not in keys and r.study.file != study.file}
    known = {result.key: result for result in (*old, *current)}
    kept = {key: replace(known[key], study=study) for key in keys if is_final(known.get(key))}
    retired = {key: r for key, r in known.items() if key not in keys and key not in others}
    # In this order, a kill between two writes loses nothing.
    if retired:
        _rewrite(old_path, ({result.key: result for result in old} | retired).values())
    _rewrite(path, (others | kept).values())
    if retired:
        _rewrite(old_path, retired.values())
    elif old:
        old_path.unlink()
    return kept


def is_final(result: Result | None) -> bool:
    """A run whose process was killed from outside says nothing of its solver, so it is redone."""
    if result is None:
        return False
    return not (result.run.status == "failed" and "was killed by" in str(result.run.reason))


def append(path: Path, result: Result) -> None:
    line = _line(result).encode()
    try:
        with path.open("ab", buffering=0) as file:
            size = file.tell()
            if file.write(line) != len(line):
                file.truncate(size)
                raise InputError(f"cannot write {path}: there is no room for more")
            os.fsync(file.fileno())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def _line(result: Result) -> str:
    return json.dumps(result.to_json(), allow_nan=False) + "\n"


def _rewrite(path: Path, results: Collection[Result]) -> None:
    text = "".join(map(_line, results))
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(path, text)
