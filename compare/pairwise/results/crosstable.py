"""Which entry each row and column of a square table stands for."""

import re
from collections.abc import Sequence

from nashcheck.games.support.text import quoted
from nashcheck.games.tables.layout import Layout, counts_up, heading
from nashcheck.games.tables.numerals import is_number
from nashcheck.games.tables.sheet import Sheet

from .contest import MAX_ENTRIES, name_key
from .pair_table import PairTable
from .roles import BLANK, GAMES, is_result

_SUMMARY = re.compile(
    r"((grand|win) )?(total|sum|mean|average|avg|overall|score|points|pts|rank|place|pos|wins|"
    r"losses|draws|games|played|elo|rating|rtg|sb|tb \d|perf|tier|rate|#|no|w|d|l|gf|ga|gd)"
)
_HALF = r"(0|0?[.,]5|5|50|½|1/2)([.,]0*)?0* ?%?|(\d+) ?[-:\u2013] ?\3"
_EVEN = re.compile(f"{_HALF}|{BLANK.pattern}", re.I)
_LABEL_COLUMNS = 5  # in which names, numbers or codes are looked for


def heads_crosstable(sheet: Sheet, row: int) -> bool:
    """Whether a row names or numbers the rows below it."""
    below = range(row + 1, len(sheet.rows))
    return _numbers_rows(sheet, row, below) or _key_column(sheet, row, below) is not None


def _numbers_rows(sheet: Sheet, row: int, below: range) -> bool:
    columns = _in_order(dict(enumerate(sheet.rows[row])))
    if not 1 < len(columns) <= len(below) or sheet.unindented(row)[0].isdecimal():
        return False
    # Under a row of names, 1, 2, 3 are a ballot's ranks. With no diagonal, 2, 1 is a score.
    ranks = row > 0 and all(sheet.rows[row - 1][column] for column in columns)
    score = len(columns) == 2 and not BLANK.fullmatch(sheet.rows[row + 1][columns[0]])
    return not (ranks or score) and _are_results(sheet, below, columns)


def _in_order(titles: dict[int, str]) -> list[int]:
    """The columns that numbers head, by number, if those are 1, 2, 3 and so on."""
    columns = sorted((c for c in titles if titles[c].isdecimal()), key=lambda c: float(titles[c]))
    return columns if counts_up([titles[column] for column in columns]) else []


def _key_column(sheet: Sheet, header: int, rows: Sequence[int]) -> int | None:
    """The column whose cells the header repeats, with results below the header."""
    titles, best, most = [*map(name_key, sheet.rows[header])], None, 1
    for side in (c for c, title in enumerate(titles[:_LABEL_COLUMNS]) if not is_number(title)):
        names = {name_key(sheet.rows[row][side]) for row in rows[: MAX_ENTRIES + 2]} - {""}
        columns = [c for c, title in enumerate(titles) if title in names and c > side]
        square = len(columns) > most and 3 * len(columns) >= len(rows) <= 2 * len(names) + 4
        if square and 2 * len(columns) >= len(names) - 2 and _are_results(sheet, rows, columns):
            best, most = side, len(columns)
    return best


def _are_results(sheet: Sheet, rows: Sequence[int], columns: list[int]) -> bool:
    texts = (sheet.rows[row][column] for row in rows[:20] for column in columns[:50])
    fit = [is_result(t) or bool(GAMES.fullmatch(t)) for t in texts if not BLANK.fullmatch(t)]
    return 3 * sum(fit) > 2 * len(fit)


def find_crosstable(layout: Layout, forced: bool) -> PairTable | None:
    sheet, header, rows, columns = layout.sheet, layout.header, layout.rows, layout.columns
    if not 2 <= len(rows) <= 2 * len(columns) + 2:
        return None
    named = [c for c in columns[:_LABEL_COLUMNS] if _are_names(layout.column(c))]
    if header is not None and ((key := _key_column(sheet, header, rows)) is not None or named):
        # Numbers along the top may stand for names.
        numbered = key is None or all(map(str.isdigit, filter(None, layout.column(key))))
        layout.labels = named[0] if named and numbered else key
        return _labelled(layout, header, key)
    right = columns[1:] if columns[0] in named else columns
    if len(rows) != len(right) or not _are_results(sheet, rows, right):
        return None
    # Ballots as ranks under names can be square too, but their diagonal is never even.
    own, *others = {sheet.rows[r][c] for r, c in zip(rows, right, strict=True)}
    if header is not None and not forced and (others or not _EVEN.fullmatch(own)):
        return None
    if header is None and right == columns:
        return _square(layout, [str(n + 1) for n in range(len(rows))], rows, right, "left out")
    labels = [(r, columns[0]) for r in rows] if header is None else [(header, c) for c in right]
    return _square(layout, _distinct(sheet, labels), rows, right, "on one side")


def _labelled(layout: Layout, header: int, key: int | None) -> PairTable | None:
    """A table with names down its side. `key` is the column whose cells the header repeats."""
    sheet, cells, side = layout.sheet, layout.sheet.rows, layout.labels or 0
    keyed = {name_key(cells[r][side if key is None else key]): r for r in layout.rows}
    titles = {c: name_key(layout.title(c)) for c in layout.columns if c > side and c != key}
    # The row of the same entry, for each column in which that is known so far.
    row_of = {c: keyed[t] for c, t in titles.items() if t in keyed and t not in ("", "total")}
    summing = {r for r in layout.rows if _SUMMARY.fullmatch(heading(cells[r][side]))}
    rows = [r for r in layout.rows if r in row_of.values() or r not in summing]
    columns = [c for c in titles if c in row_of or _are_results(sheet, layout.rows, [c])]
    if len(numbered := _in_order(titles)) == len(rows):
        columns = numbered
    elif len(columns) > len(rows):
        columns = [c for c in columns if c in row_of or not _SUMMARY.fullmatch(heading(titles[c]))]
    for column in set(columns) - row_of.keys():
        if len(found := _own_rows(layout, column, rows, by_blank=key is None)) == 1:
            row_of[column] = found[0]
    if key is None and len({*row_of.values()}) < len(rows) and columns == numbered:
        row_of = dict(zip(columns, rows, strict=False))
    if key is None and not len(rows) == len(columns) == len(row_of):
        return None
    names = _distinct(sheet, [(row, side) for row in rows])
    column_of = {row: column for column, row in row_of.items()}
    for column in columns:
        if column not in column_of.values():
            fault = "is repeated" if column in row_of else "has no row"
            raise sheet.fault(f"the column {quoted(layout.title(column))} {fault}", header, column)
    for row in rows:
        if row not in column_of:
            raise sheet.fault(f"the row {quoted(cells[row][side])} has no column", row, side)
    for row in sorted(set(layout.rows).difference(rows)):
        layout.drop_row(row, "is no entry")
    layout.keep(columns if key is None else [key, *columns])
    return _square(layout, names, rows, [column_of[row] for row in rows], "on both sides")


def _own_rows(layout: Layout, column: int, rows: list[int], by_blank: bool) -> list[int]:
    """Where a title is short for a name, the rows in which that entry may be meeting itself."""
    cells, side = layout.sheet.rows, layout.labels or 0
    even = [row for row in rows if _EVEN.fullmatch(cells[row][column])]
    # The title's letters, in their order, with any others between them.
    letters = re.findall(r"\w", name_key(layout.title(column)))
    spelling = "".join(f"[^{letter}]*+{letter}" for letter in letters)
    spelt = [row for row in even if letters and re.match(spelling, name_key(cells[row][side]))]
    if by_blank and len(spelt) != 1:
        return [row for row in even if BLANK.fullmatch(cells[row][column])]
    return spelt


def _are_names(texts: list[str]) -> bool:
    worded = not any(is_result(text) or ">" in text for text in texts)
    return worded and len(set(texts) - {""}) == len(texts) and not all(map(GAMES.fullmatch, texts))


def _square(layout: Layout, names: list[str], rows: list, columns: list, where: str) -> PairTable:
    spots = {(a, b): (r, c) for a, r in enumerate(rows) for b, c in enumerate(columns)}
    return PairTable(layout, names, spots, f"in a square table with names {where}")


def _distinct(sheet: Sheet, labels: list[tuple[int, int]]) -> list[str]:
    names = [" ".join(sheet.rows[r][c].split()) for r, c in labels]
    first_spot: dict[str, tuple[int, int]] = {}
    for name, spot in zip(names, labels, strict=True):
        if not name:
            raise sheet.fault("no name", *spot)
        if (first := first_spot.setdefault(name_key(name), spot)) != spot:
            raise sheet.fault(f"{quoted(name)} is repeated from {sheet.place(*first)}", *spot)
    return names
