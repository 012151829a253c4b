"""Reads a study's TOML file, and checks every key and value before anything runs."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nashcheck.games.errors import FormatError, InputError
from nashcheck.games.support.options import unknown
from nashcheck.games.support.text import read_text
from nashcheck.solvers.backends import DEFAULT_BACKENDS
from nashcheck.solvers.run.settings import Settings

from ..running import COMPARE_GAP, COMPARE_TIME_LIMIT

VERSION = 1
_MOST_BYTES = 5_000_000

# Each key's kind, and how a message describes it.
_STUDY_KEYS = {
    "format": (int, "a whole number"),
    "title": (str, "text in quotes"),
    "description": (str, "text in quotes"),
    "results": (str, "a file's name in quotes"),
}
_GRID_KEYS = {
    "games": (str, "a name in quotes"),
    "solvers": (str, "a name in quotes"),
    "gap": (float, "a number"),
    "time_limit": (float, "a number of seconds"),
    "memory_limit": (float, "a number of megabytes"),
    "seed": (int, "a whole number"),
    "exact": (bool, "true or false"),
    "refine": (str, "a name in quotes"),
    "max_nodes": (int, "a whole number"),
    "repeat": (int, "a whole number"),
    "openings": (bool, "true or false"),
}
SETTINGS_KEYS = ("gap", "time_limit", "memory_limit", "seed", "exact", "refine", "max_nodes")
_LISTS = ("games", "solvers", *SETTINGS_KEYS)
_DEFAULTS: dict[str, Any] = {
    "solvers": list(DEFAULT_BACKENDS),
    "gap": [COMPARE_GAP],
    "time_limit": [COMPARE_TIME_LIMIT],
    "repeat": 1,
    "openings": False,
}


@dataclass(frozen=True)
class Grid:
    """Every game by every solver by every setting. `places` tells where each key was written."""

    values: Mapping[str, Any]
    places: Mapping[str, str]


@dataclass(frozen=True)
class StudyFile:
    title: str
    description: str
    results: Path
    grids: list[Grid]


@contextmanager
def located(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def read_study_file(path: Path) -> StudyFile:
    text = read_text(path, _MOST_BYTES)
    try:
        top = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{path} is not TOML: {error}") from None
    tables = top.pop("grid", [])
    tables = [tables] if isinstance(tables, dict) else tables
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{path}: start each grid with a line [[grid]]")
    if isinstance(top.get("format"), int) and top["format"] != VERSION:
        raise FormatError(
            f"{path} has format {top['format']}, and this nashcheck reads format {VERSION}"
        )
    shared = _checked(top, _STUDY_KEYS | _GRID_KEYS, path, text, section=0)
    grids = []
    for section, table in enumerate(tables or [{}], 1):
        own = _checked(table, _GRID_KEYS, path, text, section)
        grid = Grid({**_DEFAULTS, **shared.values, **own.values}, {**shared.places, **own.places})
        if "games" not in grid.values:
            where = f"grid {section} of {path}" if tables else path
            raise InputError(f'{where} names no games: add a line such as games = ["kuhn"]')
        grids.append(grid)
    results = path.parent / shared.values.get("results", f"{path.stem}.jsonl")
    if results.suffix.lower() != ".jsonl":
        place = shared.places["results"]
        raise InputError(f"{place}: the results are JSON Lines, so end their name in .jsonl")
    title, description = shared.values.get("title", path.stem), shared.values.get("description", "")
    return StudyFile(title, description.strip(), results, grids)


def _checked(
    table: Mapping[str, Any],
    known: Mapping[str, tuple[Any, str]],
    path: Path,
    text: str,
    section: int,
) -> Grid:
    values, places = {}, {}
    for written, given in table.items():
        key, place = written.replace("-", "_"), f"{path}{_line_of(written, text, section)}"
        with located(place):
            if key in _STUDY_KEYS and key not in known:
                raise InputError(f"{key} belongs above the first [[grid]]")
            if key not in known:
                raise InputError(unknown("key", written, [*known, "grid"]))
            if key in values:
                raise InputError(f"{key} is given twice")
            if key not in _LISTS:
                values[key] = _value(key, given, *known[key])
            elif given == []:
                raise InputError(f"{key} is an empty list")
            else:
                listed = given if isinstance(given, list) else [given]
                values[key] = [_value(key, each, *known[key]) for each in listed]
        places[key] = place
    return Grid(values, places)


def _value(key: str, given: Any, kind: Any, wanted: str) -> Any:
    value: Any = given
    if kind is float and type(given) is int and abs(given) < 2**63:
        value = float(given)
    elif kind is int and type(given) is float and given.is_integer():
        value = int(given)
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        hint = ", or a list of such" if key in _LISTS else ""
        raise InputError(f"{key} must be {wanted}{hint}, not {given!r}")
    if key in ("repeat", "max_nodes") and value < 1:
        raise InputError(f"{key} must be 1 or more, not {given!r}")
    if (key.endswith("_limit") and value == math.inf) or (key, value) == ("refine", "none"):
        return None
    if key in SETTINGS_KEYS:
        Settings(**{key: value})
    return value


def _line_of(key: str, text: str, section: int) -> str:
    """Where a key stands, as tomllib does not tell. Section 0 lies above the first grid."""
    pattern = re.compile(rf"""\s*\[*\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r"\s*\[+\s*grid\s*\]", line):
            section -= 1
        elif section <= 0 and pattern.match(line):
            return f", line {number}"
    return ""
