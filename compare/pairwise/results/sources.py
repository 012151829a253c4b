"""From a file, a built-in game or Python data to a contest."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, get_args

import numpy as np

from nashcheck.games.catalog import load_game
from nashcheck.games.definition import Chance, Decision
from nashcheck.support.errors import InputError
from nashcheck.support.options import unknown
from nashcheck.support.tables.layout import Layout, layout_of_frame, layout_of_sheet
from nashcheck.support.tables.options import TableOptions
from nashcheck.support.tables.readings import settled
from nashcheck.support.tables.sheet import read_source, sheet_of_rows, sheet_of_source
from nashcheck.support.tables.workbook import cell_text

from .contest import VOTES, Contest, Kind
from .cutechess import read_cutechess
from .forms import contest_of_sheet, contest_of_table, is_header
from .pgn import read_pgn
from .preflib import read_preflib
from .sentences import read_sentences


def load_contest(
    source: Any,
    names: Sequence[str] | None = None,
    kind: Kind | None = None,
    options: TableOptions = TableOptions(),  # noqa: B008
    average: bool = False,
) -> Contest:
    if kind not in (None, *get_args(Kind)):
        raise InputError(unknown("kind", str(kind), get_args(Kind)))
    if hasattr(source, "check_rankable"):  # as from `cross_play`
        source.check_rankable()
        source, names, kind = source.margins, source.names, "margins"
    told = replace(options, kind=kind, average=average)
    if not isinstance(source, str | os.PathLike):
        return settled(partial(_of_data, source, names), "the data", told, Contest.meaning)
    if names is not None:
        raise InputError("names go with a table given in Python; a file holds its own")
    name = str(source)
    if name.partition(":")[0] in ("rps", "dice") and not os.path.isfile(source):
        return _contest_of_game(name)
    return settled(partial(_of_file, read_source(source, told), name), name, told, Contest.meaning)


def _of_file(source: str | bytes, name: str, told: TableOptions) -> Contest:
    if isinstance(source, str) and not told.columns:
        text = source.replace("\xa0", " ")
        if contest := read_pgn(text, name) or read_cutechess(text, name, told.kind):
            return contest
        if told.kind in (None, "ballots") and (contest := read_preflib(text, name)):
            return contest
    return contest_of_sheet(sheet_of_source(source, name, told))


def _of_data(source: Any, names: Sequence[str] | None, told: TableOptions) -> Contest:
    """Python data has no prose, and is checked like a file."""
    if hasattr(source, "to_frame"):
        source = source.to_frame("count")
    if hasattr(source, "columns") and hasattr(source, "index"):
        if names is None:
            return contest_of_table(_table_of_frame(source, told))
        source = source.to_numpy(dtype=object)
    grid = _grid(source)
    if names is not None:
        if {len(grid), *map(len, grid)} != {len(names)}:
            raise InputError(f"{len(names)} names need a table of {len(names)} by {len(names)}")
        labels = [str(name) for name in names]
        grid = [["", *labels], *([name, *row] for name, row in zip(labels, grid, strict=True))]
        told = replace(told, labels="both")
    sheet = sheet_of_rows(enumerate(grid, 1), "the data", told, "")
    table = layout_of_sheet(sheet)
    if len(table.rows) > 1 and (told.labels not in (None, "none") or is_header(sheet, 0)):
        table.header = table.rows.pop(0)
    elif contest := read_sentences(sheet):
        return contest
    return contest_of_table(table)


def _grid(source: Any) -> list[list[str]]:
    if isinstance(source, Mapping):
        orders = (key if isinstance(key, str) else " > ".join(map(str, key)) for key in source)
        source = [["ballot", "count"], *zip(orders, source.values(), strict=True)]
    try:
        return [[row] if isinstance(row, str) else [_text(cell) for cell in row] for row in source]
    except TypeError:
        raise InputError(f"{source!r:.60} is no file, table, list of matches or ballots") from None


def _text(value: Any) -> str:
    missing = not isinstance(value, str) and str(value) in ("nan", "<NA>")
    return "" if missing else cell_text(value)


def _table_of_frame(frame: Any, told: TableOptions) -> Layout:
    """An index that only numbers the rows labels nothing."""
    of_voters = told.kind in VOTES or frame.index.name == "voter"
    if frame.columns.name is not None and frame.index.nlevels == 1 and not of_voters:
        frame = _squared(frame)
    numbered = frame.index.dtype.kind in "iu" and frame.index.name is None
    numeric = all(dtype.kind in "iuf" for dtype in frame.dtypes)
    square = numeric and set(frame.index) == set(frame.columns)
    table = layout_of_frame(frame, told, index=square or not numbered)
    if numbered and list(frame.columns) == list(range(len(table.columns))):
        table.header = None
    return table


def _squared(frame: Any) -> Any:
    """A crosstab's or a pivot's axes hold only the labels that occur on them, and its margins."""
    whole = all(dtype.kind in "iu" for dtype in frame.dtypes)
    if whole and frame.index[-1] == frame.columns[-1] == "All":
        frame = frame.iloc[:-1, :-1]
    labels = list(dict.fromkeys([*frame.index, *frame.columns]))
    crossed = len(labels) < sum(frame.shape) or frame.index.name == "row_0"
    counted = crossed and whole and frame.min(axis=None) >= 0
    return frame.reindex(index=labels, columns=labels, fill_value=0 if counted else None)


def _contest_of_game(name: str) -> Contest:
    """The choices of a game in which both players choose once, at once, from the same list."""
    game: Any = load_game(name)

    def worth(state: Any) -> Fraction:
        if isinstance(node := game.node(state), Decision):
            raise InputError(f"{name} has a further choice, so rank one number of rolls at a time")
        if isinstance(node, Chance):
            return sum((Fraction(p) * worth(after) for p, after in node.outcomes), Fraction(0))
        return Fraction(node.payoff)

    first = game.node(game.start).moves
    replies = [*map(game.node, first.values())]
    if any(reply.infoset or list(reply.moves) != list(first) for reply in replies):
        raise InputError(f"{name} cannot be ranked: both players must choose blind")
    margins = [[*map(worth, reply.moves.values())] for reply in replies]
    met = ~np.eye(len(first), dtype=bool)
    return Contest(game.name, "margins", list(first), margins, met, notes=game.notes)
