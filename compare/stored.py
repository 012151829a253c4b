"""Opens stored results of any kind: a study's, a comparison, or a saved solution."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from nashcheck.games.formats.saved import is_solution_file
from nashcheck.solvers import Solution, load_solution
from nashcheck.support.errors import FormatError, InputError
from nashcheck.support.files import PathLike
from nashcheck.support.records import JSON_FORMAT
from nashcheck.support.text import read_text

from .comparison import comparison_of_json
from .liars_dice.match.match_file import is_match_file
from .report.reportable import StoredResults
from .report.values import openings_blocks
from .results.result import Origin, Result
from .results.result_set import ResultSet
from .study.store import parse_results
from .verifying.saved import checked

_WANTED = "a study's results, the output of `compare --json`, or a saved solution"


@dataclass(frozen=True)
class ResultsFile:
    result_set: ResultSet
    solution: Solution | None = None
    # What a saved solution's file had wrong.
    warnings: Sequence[str] = ()


def load_results(path: PathLike) -> StoredResults:
    """A study's results, or the output of `compare --json`, with the methods of a comparison."""
    return StoredResults(read_stored(path).result_set)


def read_stored(path: PathLike) -> ResultsFile:
    if str(path).lower().endswith(".toml"):
        raise InputError(f"{path} is a study, not its results: run `nashcheck study` on it first")
    if is_match_file(path):
        raise InputError(f"{path} is a saved match, and not {_WANTED}")
    if is_solution_file(path):
        solution, warnings = checked(load_solution(path))
        result = Result.of_solution(solution)
        return ResultsFile(ResultSet.of_results([result], Origin(result.game)), solution, warnings)
    result_set = _parsed(read_text(path), str(path))
    if not result_set:
        raise InputError(f"{path} holds no finished run")
    with _damage_to(str(path)):
        openings_blocks(result_set)  # refuses an opening that does not fit its game
    return ResultsFile(result_set)


def _parsed(text: str, name: str) -> ResultSet | None:
    if not text.lstrip().startswith("{"):
        state = "is not" if text.strip() else "is empty, and so not"
        raise FormatError(f"{name} {state} {_WANTED}")
    try:
        first, _ = json.JSONDecoder().raw_decode(text.lstrip())
    except (ValueError, RecursionError):
        first = None  # `parse_results` names the fault, or forgives a line that was cut short
    if first is None or isinstance(first.get("format"), str):
        results = parse_results(text, name)
        return ResultSet.of_results(results) if results else None
    if not first.keys() >= {"format", "games"}:
        raise FormatError(f"{name} is not {_WANTED}")
    if first["format"] != JSON_FORMAT:
        raise FormatError(
            f"{name} has format {first['format']!r}, and this nashcheck reads format {JSON_FORMAT}"
        )
    with _damage_to(name):
        comparison = comparison_of_json(json.loads(text))
    return comparison.result_set if comparison.result_set.games else None


@contextmanager
def _damage_to(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise FormatError(f"{name} is damaged: {error}") from None
