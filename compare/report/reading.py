"""Opens whatever `report` is given."""

import json
from dataclasses import dataclass

from nashcheck.games.errors import FormatError, InputError
from nashcheck.games.support.files import PathLike
from nashcheck.games.support.text import read_text
from nashcheck.solvers.solution import Solution, load_solution
from nashcheck.solvers.stored.solution_file import is_solution_file

from ..comparison import JSON_FORMAT, Comparison
from ..study.store import DAMAGE, describe_damage, parse_results
from .findings import Findings
from .mistakes import mistakes_blocks
from .solution_page import findings_of
from .values import openings_blocks

_WANTED = "a study's results, the output of `compare --json`, or a saved solution"


@dataclass(frozen=True)
class Stored:
    findings: Findings
    solution: Solution | None = None


def read_stored(path: PathLike) -> Stored:
    if str(path).lower().endswith(".toml"):
        raise InputError(f"{path} is a study, not its results: run `nashcheck study` on it first")
    try:
        if is_solution_file(path):
            solution = load_solution(path)
            return Stored(findings_of(solution), solution)
        return Stored(_findings(read_text(path), str(path)))
    except DAMAGE as error:
        if isinstance(error, InputError) and str(path) in str(error):
            raise
        raise FormatError(f"{path} is damaged: {describe_damage(error)}") from None


def _findings(text: str, name: str) -> Findings:
    if not text.lstrip().startswith("{"):
        state = "is not" if text.strip() else "is empty, and so not"
        raise FormatError(f"{name} {state} {_WANTED}")
    try:
        first, _ = json.JSONDecoder().raw_decode(text.lstrip())
    except json.JSONDecodeError:
        first = None
    if first is None or isinstance(first.get("format"), str):
        if not (results := parse_results(text, name)):
            raise InputError(f"{name} holds no finished run")
        return _checked(Findings.of_results(results))
    if "games" not in first:
        raise FormatError(f"{name} is not {_WANTED}")
    if first["format"] != JSON_FORMAT:
        raise FormatError(
            f"{name} has format {first['format']!r}, and this nashcheck reads format {JSON_FORMAT}"
        )
    findings = Findings.of_comparison(Comparison.from_json(json.loads(text)))
    if not findings.results:
        raise InputError(f"{name} holds no finished run")
    return _checked(findings)


def _checked(findings: Findings) -> Findings:
    """Whatever is wrong with the nested records shows now, as damage to the file."""
    openings_blocks(findings)
    for record in findings.mistakes.values():
        mistakes_blocks(record)
    return findings
