"""A payoff matrix from a CSV, TSV or `.xlsx` file."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

from ..errors import FormatError
from ..game import MAX_NODES
from ..support.files import PathLike
from ..support.text import quoted
from ..tables.numerals import Exact, is_number, values_of
from ..tables.sheet import DecimalMark, Sheet, read_sheet
from ..tree.builder import RAISE_THE_LIMIT
from ..tree.matrix import Matrix, unequal_sums
from .matrix_layout import Labels, Layout

_ROOM_FOR_LABELS = 10_000
_PAIR = re.compile(r"[(\[]?([^,;()\[\]]+)[,;]([^,;()\[\]]+)[)\]]?")
_SUMMARY = re.compile(r"((row|col|column|grand)\W*)?(total|sum|min|max)(imum|ima|s)?\W*", re.I)
_COMBINE: dict[str, Callable] = {"total": sum, "sum": sum, "min": min, "max": max}


def read_matrix(
    path: PathLike,
    labels: Labels | None = None,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    *,
    max_nodes: int = MAX_NODES,
) -> Matrix:
    """The options settle what the file leaves open."""
    most = max_nodes + _ROOM_FOR_LABELS
    cells = read_sheet(path, sheet=sheet, decimal=decimal, max_cells=most, hint=RAISE_THE_LIMIT)
    layout = Layout(cells, labels, cache(lambda text: is_number(text) or bool(_pair(text))))
    row_labels, column_labels = (
        each and [unicodedata.normalize("NFC", label) for label in each]
        for each in (layout.row_labels(), layout.column_labels())
    )
    rows, columns, notes = layout.rows, layout.columns, layout.notes
    if (
        row_labels
        and column_labels
        and all(_SUMMARY.fullmatch(each[-1]) for each in (row_labels, column_labels))
    ):
        # Row minima and column maxima leave their common corner empty.
        cells.rows[rows[-1]][columns[-1]] = cells.rows[rows[-1]][columns[-1]] or "0"
    payoffs, constant_sum = _payoffs(cells, rows, columns)
    summing_row = _summarises(row_labels, payoffs, column_labels)
    if _summarises(column_labels, list(zip(*payoffs, strict=True)), row_labels) and column_labels:
        notes.append(f"The column {quoted(column_labels.pop())} sums up the others: left out.")
        payoffs = [row[:-1] for row in payoffs]
    if summing_row and row_labels:
        notes.append(f"The row {quoted(row_labels.pop())} sums up the others: left out.")
        payoffs.pop()
    return Matrix(payoffs, row_labels, column_labels, tuple(notes), constant_sum)


def _payoffs(sheet: Sheet, rows: list[int], columns: list[int]) -> tuple[list[list[Exact]], Exact]:
    """The row player's payoffs, and what both players' add to."""
    name, cells = sheet.name, sheet.rows
    texts = {cells[r][c] for r in rows for c in columns}
    if sheet.decimal != "comma" and all(map(_pair, texts)):
        if not all(map(is_number, texts)) or all(text[0] == "(" for text in texts):
            return _paired_payoffs(sheet, rows, columns)
        decimals = any(re.search(r"^\D0,|,0\d", text) for text in texts)
        if not decimals and len(texts) > 1 and len({sum(_pair(text)) for text in texts}) == 1:
            raise FormatError(
                f"{sheet.place(rows[0], columns[0])}: each cell may be one number or both players' "
                f"payoffs. Write {name},decimal=comma for numbers, or put each pair in brackets, "
                "as in (3, 1)."
            )
    hint = f"Write {name},decimal=point or {name},decimal=comma to say which."
    known: dict[str, Exact] = {}

    def number(row: int, column: int) -> Exact:
        if (text := cells[row][column]) not in known:
            known[text] = sheet.number(row, column, hint)
        return known[text]

    return [[number(r, c) for c in columns] for r in rows], 0


def _paired_payoffs(
    sheet: Sheet, rows: list[int], columns: list[int]
) -> tuple[list[list[Exact]], Exact]:
    pairs = {(r, c): _pair(sheet.rows[r][c]) for r in rows for c in columns}
    first = (rows[0], columns[0])
    for cell, pair in pairs.items():
        if sum(pair) != sum(pairs[first]):
            raise unequal_sums(sheet.name, *((sheet.place(*at), pairs[at]) for at in (first, cell)))
    return [[pairs[r, c][0] for c in columns] for r in rows], sum(pairs[first])


def _pair(text: str) -> list[Exact]:
    """Both players' payoffs, from a cell such as `(1, -1)`; else nothing."""
    parts = _PAIR.fullmatch(text)
    return (parts and values_of(parts.groups())) or []


def _summarises(
    labels: list[str] | None, lines: Sequence[Sequence[Exact]], crossing: list[str] | None
) -> bool:
    """Whether the last line is what its label says: the total, least or most of those before."""
    if len(lines) < 3 or not labels or not (word := _SUMMARY.fullmatch(labels[-1])):
        return False
    entries = list(zip(*lines, strict=True))
    if crossing and len(crossing) > 1 and _SUMMARY.fullmatch(crossing[-1]):
        entries.pop()
    return all(_COMBINE[word[3].lower()](each[:-1]) == each[-1] for each in entries)
