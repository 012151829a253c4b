"""The results file: JSON Lines, one line for each run, appended as the run ends."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import filelock

from nashcheck.support.errors import FormatError, KeptError
from nashcheck.support.file_kinds import RESULTS, head_of
from nashcheck.support.files import Output, append_text, check_output, write_text
from nashcheck.support.records import LaterVersionError
from nashcheck.support.text import read_text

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
        no_result = f"{name}, line {number} is not a result of nashcheck"
        try:
            results.append(Result.from_json(parse_json(line)))
        except json.JSONDecodeError as error:
            ours = line.startswith(_LINE_START) or _LINE_START.startswith(line)
            if ours and number == len(lines):
                break
            raise FormatError(f"{no_result}: it is not JSON at column {error.colno}") from None
        except LaterVersionError as error:
            raise FormatError(f"{name}, line {number}: {error}") from None
        except ValueError as error:
            raise FormatError(f"{no_result}: {error}") from None
    return results


def read_results(path: Path) -> list[Result]:
    return parse_results(read_text(path), str(path)) if path.exists() else []


def results_output(path: Path) -> Output:
    """Every line of the file is read as a result before anything is written to it."""
    return Output(path, RESULTS, continued=True)


def old_results_path(path: Path) -> Path:
    return path.with_name(f"{path.stem}.old{path.suffix}")


@contextmanager
def locked(path: Path, on_wait: Callable[[], None]) -> Iterator[None]:
    """Only one process at a time writes a results file. A kill frees the lock too."""
    check_output(results_output(path))
    lock = filelock.FileLock(f"{os.path.realpath(path)}.lock")
    if head_of(lock.lock_file):  # ours is empty
        raise KeptError(f"the study needs the name {lock.lock_file} for its lock: move that file")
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

    The others move to a file beside it, from where they return if they are asked for again. That
    file may be a copy that the user made, so it loses only the results that return.
    """
    old_path = old_results_path(path)
    old, current = read_results(old_path), read_results(path)
    others = {r.key: r for r in current if r.key not in keys and r.study.file != study.file}
    known = {result.key: result for result in (*old, *current)}
    kept = {key: replace(known[key], study=study) for key in keys if is_final(known.get(key))}
    retiring = [r for r in current if r.key not in keys and r.key not in others]
    aside = list({_line(result): result for result in (*old, *retiring)}.values())
    returning = kept.keys() - {result.key for result in current}
    staying = [r for r in aside if not (r.key in returning and r == known[r.key])]
    # In this order, a kill between two writes loses nothing.
    if retiring:
        _rewrite(old_path, aside)
    _rewrite(path, (others | kept).values())
    if returning and staying:
        _rewrite(old_path, staying)
    elif returning:
        check_output(results_output(old_path))
        old_path.unlink()
    return kept


def is_final(result: Result | None) -> bool:
    """A run that was skipped, or killed from outside, may fare better on another machine."""
    return result is not None and result.run.status != "skipped" and result.run.death != "killed"


def append(path: Path, result: Result) -> None:
    append_text(results_output(path), _line(result))


def _line(result: Result) -> str:
    return json.dumps(result.to_json(), allow_nan=False) + "\n"


def _rewrite(path: Path, results: Collection[Result]) -> None:
    text = "".join(map(_line, results))
    if not path.exists() or path.read_bytes() != text.encode():
        write_text(results_output(path), text)
