"""From a file, a built-in game or Python data to a contest."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, get_args

import numpy as np

from nashcheck.games.catalog import load_game
from nashcheck.games.definition import Chance, Decision, Terminal
from nashcheck.games.errors import FormatError, InputError
from nashcheck.games.support.options import unknown
from nashcheck.games.tables.records import record_rows
from nashcheck.games.tables.sheet import DecimalMark, Sheet, read_sheet

from .ballot_file import is_ballot, read_ballots
from .contest import Contest, Kind
from .match_file import read_match_lines, read_matches
from .match_lines import is_match
from .pair_list import read_pair_list
from .preflib_file import read_preflib
from .schedule_file import read_schedule
from .table_file import read_square

_FORMS = (
    "a square table with the same names along its top and its side; pairs, under a header such "
    "as winner,loser or a,b,score_a,score_b or a,b,win_rate; or ballots such as 3: A > B > C"
)


def load_contest(
    source: Any,
    names: Sequence[str] | None = None,
    kind: Kind | None = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
) -> Contest:
    if kind not in (None, *get_args(Kind)):
        raise InputError(unknown("kind", str(kind), get_args(Kind)))
    if not isinstance(source, str | os.PathLike):
        return _contest(_sheet_of_data(source, names), kind)
    if names is not None:
        raise InputError("names go with a table given in Python; a file holds its own")
    if str(source).partition(":")[0] in ("rps", "dice") and not os.path.isfile(source):
        return _contest_of_game(str(source))
    return _contest(read_sheet(source, sheet=sheet, decimal=decimal), kind)


def _contest(sheet: Sheet, kind: Kind | None) -> Contest:
    if kind in (None, "ballots") and (contest := read_preflib(sheet)):
        return contest
    notes: list[str] = []
    rows = record_rows(sheet, lambda cell: is_ballot(cell) or is_match(cell), notes)
    forced = kind is not None
    # The more distinct a layout is, the earlier it is tried.
    readers: list[tuple[Sequence[Kind], Callable[[], Contest | None]]] = [
        (["matches"], lambda: read_match_lines(sheet, rows)),
        (["rates", "margins", "counts"], lambda: read_square(sheet, rows, kind)),
        (["ballots"], lambda: read_schedule(sheet, rows)),
        (["matches"], lambda: read_matches(sheet, rows, forced)),
        (["rates", "margins"], lambda: read_pair_list(sheet, rows, kind)),
        (["ballots"], lambda: read_ballots(sheet, rows, forced)),
    ]
    for kinds, read in readers:
        if kind in (None, *kinds) and (contest := read()):
            return replace(contest, notes=(*notes, *contest.notes))
    raise FormatError(
        f"{sheet.place(rows[0])}: this does not start {kind or 'results'} that can be ranked. "
        f"Give {_FORMS}."
    )


def _sheet_of_data(source: Any, names: Sequence[str] | None) -> Sheet:
    """Python data is laid out as a sheet, so that it is read and checked like a file."""
    rows: Any = source
    if isinstance(source, Mapping):
        rows = [
            [count, ballot if isinstance(ballot, str) else " > ".join(map(str, ballot))]
            for ballot, count in source.items()
        ]
    elif hasattr(source, "columns") and hasattr(source, "index"):
        rows = [list(source.columns), *source.to_numpy(dtype=object).tolist()]
        if set(source.index) == set(source.columns):
            rows = [[name, *row] for name, row in zip(["", *source.index], rows, strict=True)]
    try:
        grid = [[row] if isinstance(row, str) else [*map(_text, row)] for row in rows]
    except TypeError:
        raise InputError(f"{source!r:.60} is no file, table, list of matches or ballots") from None
    if not any(map(any, grid)):
        raise InputError("there are no results to rank")
    first = 1
    if names is not None:
        if {len(grid), *map(len, grid)} != {len(names)}:
            raise InputError(f"{len(names)} names need a table of {len(names)} by {len(names)}")
        labels = ["", *map(str, names)]
        grid, first = [labels, *([n, *row] for n, row in zip(labels[1:], grid, strict=True))], 0
    width = max(map(len, grid))
    numbered = {i: row + [""] * (width - len(row)) for i, row in enumerate(grid, first) if any(row)}
    columns = list(range(first, first + width))
    return Sheet("the data", list(numbered.values()), list(numbered), columns, ",", "point")


def _text(entry: Any) -> str:
    if isinstance(entry, float | np.floating):
        return "" if np.isnan(entry) else str(entry).removesuffix(".0")
    return "" if entry is None else str(entry).strip()


def _contest_of_game(name: str) -> Contest:
    """The choices of a game in which both players choose once, at once, from the same list."""
    game = load_game(name)

    def moves(state: Any) -> Mapping[str, Any]:
        node = game.node(state)
        return node.moves if isinstance(node, Decision) and not node.infoset else {}

    def worth(state: Any) -> Fraction:
        node = game.node(state)
        if isinstance(node, Chance):
            return sum((Fraction(p) * worth(after) for p, after in node.outcomes), Fraction(0))
        if not isinstance(node, Terminal):
            raise InputError(f"{name} has a further choice, so rank one number of rolls at a time")
        return Fraction(node.payoff)

    first = moves(game.start)
    if any(list(moves(state)) != list(first) for state in first.values()):
        raise InputError(f"{name} cannot be ranked: both players must choose blind")
    margins = [[worth(end) for end in moves(state).values()] for state in first.values()]
    met = ~np.eye(len(first), dtype=bool)
    return Contest(game.name, "margins", list(first), margins, met, notes=game.notes)
