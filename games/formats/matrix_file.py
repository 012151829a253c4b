"""A payoff matrix from a table: as a grid, or as a list of row, column and payoff."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product, takewhile
from unicodedata import normalize

from ..errors import FormatError
from ..game import MAX_NODES
from ..support.files import PathLike
from ..support.text import quoted
from ..tables.labels import find_labels
from ..tables.layout import Layout, counts_up, find_table, titled
from ..tables.numerals import Exact, holds_number, is_number, plain_decimals, values_of
from ..tables.sheet import AFTER_THE_NAME, DecimalMark, Labels, TableOptions, read_sheet
from ..tree.builder import RAISE_THE_LIMIT
from ..tree.matrix import Matrix, unequal_sums

_LABEL_ROOM = 10_000
_PAIR = re.compile(r"[(\[]?([^,;()\[\]]+)[,;]([^,;()\[\]]+)[)\]]?")
_FIGURES = "(?P<total>totale?|sum|summe)|(?P<mean>mean|average|avg)|(?P<min>min)|(?P<max>max)"
_WORDS = f"{_FIGURES}|all|worst|best"  # These three name moves too, and only get a note.
_SUMMARY = re.compile(rf"(?i)(?:(?:row|col|column|grand)\W*)?(?:{_WORDS})(?:imum|ima|s|.case)?\W*")
_SEAT, _MOVE = "(p|player|var|action|move|strategy)", "( (action|move|strategy|player|index))?"
_LIST = {
    "row": f"(row|i|{_SEAT} 1|level 0){_MOVE}",
    "column": f"(col|column|j|{_SEAT} 2|level 1){_MOVE}",
    "payoff": "((row|p 1|player 1) )?(payoff|value|utility|u|reward|freq|0)( 1)?",
    "other's payoff": "(col|column|p 2|player 2) (payoff|utility)|(payoff|utility|u|reward) 2",
}


def read_matrix(
    path: PathLike,
    labels: Labels | None = None,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    cells: str | None = None,
    columns: str | None = None,
    average: bool = False,
    *,
    max_nodes: int = MAX_NODES,
) -> Matrix:
    """The options settle what the file leaves open."""
    told = TableOptions(sheet, decimal, cells, columns, labels, AFTER_THE_NAME)
    grid = read_sheet(path, replace(told, max_cells=max_nodes + _LABEL_ROOM, hint=RAISE_THE_LIMIT))
    layout = find_table(grid, _is_payoff, lambda row: _list_columns(grid.rows[row]))
    listed = _is_list(layout)
    matrix = _listed(layout, average) if listed else _gridded(layout, quick=not average)
    matrix = matrix.averaged(grid.name) if average else matrix
    sides = (("rows", matrix.row_labels), ("columns", matrix.column_labels))
    named = " and ".join(side for side, names in sides if names) or "neither rows nor columns"
    kind = "a list of row, column and payoff" if listed else "a payoff matrix"
    what = "{}, {} by {}, with labels for {}".format(kind, *matrix.shape, named)
    return replace(matrix, notes=layout.summary(what + ", averaged over both seats" * average))


def _is_payoff(text: str) -> bool:
    return holds_number(text) or bool(_pair(text))


def _list_columns(titles: list[str]) -> list[int]:
    found = titled(titles, _LIST)
    enough = found.keys() >= {"row", "column", "payoff"}
    return [found[role][0] for role in _LIST if role in found and enough]


def _is_list(layout: Layout) -> bool:
    """Whether the table has a pair of moves in each row."""
    sheet, told, columns = layout.sheet, layout.sheet.options, layout.columns
    if not layout.rows or told.labels:
        return False
    if layout.header is not None and (known := _list_columns(sheet.rows[layout.header])):
        layout.keep(columns if told.columns else known)
    if layout.columns is not columns or told.columns or len(columns) not in (3, 4):
        return len(layout.columns) in (3, 4)
    first, second = sides = [layout.column(column) for column in columns[:2]]
    moves, pairs = [[*dict.fromkeys(side)] for side in sides], set(zip(*sides, strict=True))
    if "" in first + second or not all(1 < len(each) < len(first) for each in moves):
        return False
    whole = len(moves[0]) * len(moves[1]) == len(first) == len(pairs)
    worded = sum(not any(map(_is_payoff, side)) for side in moves)
    if len(columns) == 3 and worded + whole > 1:
        return True
    as_list = sheet.option("columns", ",".join(str(sheet.column_numbers[c]) for c in columns))
    as_grid = sheet.option("labels", "none" if layout.header is None else "columns")
    doubt = f"this may be a list of row, column and payoff ({as_list}) or a matrix ({as_grid})."
    if whole and (worded or all(map(counts_up, moves))):
        raise sheet.fault(doubt, layout.rows[0])
    if whole or (len(pairs) == len(first) and all(counts_up(sorted(each)) for each in moves)):
        layout.note(f"{doubt} It is read as a matrix.")
    return False


def _listed(layout: Layout, average: bool) -> Matrix:
    layout.drop_total()
    sheet, (first, second, *paid) = layout.sheet, layout.columns
    given = layout.pairs(first, second, str)
    for row in layout.rows if paid[1:] else ():
        sheet.rows[row][paid[0]] = "({}, {})".format(*(sheet.number(row, c) for c in paid))
    rows, columns = ([*dict.fromkeys(moves)] for moves in zip(*given, strict=True))
    for a, b in product(rows, columns):
        if (a, b) not in given and not (average and a == b):
            raise FormatError(f"{sheet.name} has no payoff for {quoted(a)} against {quoted(b)}")
    values, constant_sum = _payoffs(layout, paid[:1])
    found = dict(zip(given, values, strict=True))
    payoffs = [[found.get((a, b), [0])[0] for b in columns] for a in rows]
    return Matrix(payoffs, rows, columns, constant_sum=constant_sum)


def _gridded(layout: Layout, quick: bool) -> Matrix:
    find_labels(layout, _is_payoff, wary=True)
    sheet, rows, columns, cells = layout.sheet, layout.rows, layout.columns, layout.sheet.rows
    side = [normalize("NFC", cells[r][layout.labels]) for r in rows if layout.labels is not None]
    top = [normalize("NFC", layout.title(c)) for c in columns if layout.header is not None]
    again = [r for r in range(rows[0], rows[-1]) if top and cells[r] == cells[layout.header or 0]]
    if again and len(set(side)) < len(side):
        raise sheet.fault("a second matrix starts here", again[0])
    if len(side) > 2 and all(side) and 2 * len({*side}) <= len(side) and not sheet.options.labels:
        ways = sheet.option("columns", "1,2,3"), sheet.option("labels", "both" if top else "rows")
        doubt = "the rows' labels repeat, so this may be a list ({}) or a matrix ({})."
        raise sheet.fault(doubt.format(*ways), rows[0])
    if side[1:] and side[-1] not in top and not any(cells[rows[-1]][c] for c in columns):
        layout.drop_row(rows.pop(), "has no payoffs")
        side.pop()
    below, beside = _summaries(side), _summaries(top)
    pointed = sheet.delimiter not in (";", None) and sheet.options.decimal != "comma"
    if quick and pointed and not (below or beside):
        texts = [line[c] for line in map(cells.__getitem__, rows) for c in columns]
        if decimals := plain_decimals(texts, len(rows)):
            return Matrix(decimals, side or None, top or None)
    # Row minima and column maxima leave their common corner empty.
    for row, column in product(rows[len(rows) - below :], columns[len(columns) - beside :]):
        cells[row][column] = cells[row][column] or "0"
    payoffs, constant_sum = _payoffs(layout, columns)
    by_column = list(zip(*payoffs, strict=True))
    height = _moves(layout, side, by_column[: len(columns) - beside])
    width = _moves(layout, top, payoffs[: len(rows) - below])
    payoffs = [row[:width] for row in payoffs[:height]]
    return Matrix(payoffs, side[:height] or None, top[:width] or None, constant_sum=constant_sum)


def _payoffs(layout: Layout, columns: list[int]) -> tuple[list[list[Exact]], Exact]:
    """The row player's payoffs, and what both players' add to."""
    sheet, cells = layout.sheet, layout.sheet.rows
    spots: dict[str, tuple[int, int]] = {}
    for r, c in product(layout.rows, columns):
        spots.setdefault(cells[r][c], (r, c))
    first, paired = next(iter(spots)), sheet.options.decimal != "comma" and all(map(_pair, spots))
    if paired and all(map(is_number, spots)) and not all(text[0] == "(" for text in spots):
        paired, decimals = False, any(re.search(r"^\D0,|,0\d", text) for text in spots)
        if not decimals and len(spots) > 1 and len({sum(_pair(text)) for text in spots}) == 1:
            way = f"Write {sheet.option('decimal', 'comma')}, or put pairs in brackets: (3, 1)."
            raise sheet.fault(f"each cell may be one number or two payoffs. {way}", *spots[first])
    values = {text: _pair(text) if paired else [sheet.number(*at)] for text, at in spots.items()}
    total = sum(values[first]) if paired else 0
    if odd := paired and next((text for text in spots if sum(values[text]) != total), None):
        raise unequal_sums(sheet.name, *((sheet.place(*spots[t]), values[t]) for t in (first, odd)))
    return [[values[cells[r][c]][0] for c in columns] for r in layout.rows], total


def _pair(text: str) -> list[Exact]:
    """Both players' payoffs, from a cell such as `(1, -1)`; else nothing."""
    parts = _PAIR.fullmatch(text)
    return (parts and values_of(parts.groups())) or []


def _summaries(labels: list[str]) -> int:
    """How many labels at the end are words such as Total. Two moves must come first."""
    return len([*takewhile(_SUMMARY.fullmatch, reversed(labels[2:]))])


def _moves(layout: Layout, labels: list[str], lines: Sequence[Sequence[Exact]]) -> int:
    """How many entries of each line are payoffs. Those after them are its total or the like."""
    count = len(lines[0]) - _summaries(labels)
    while count < len(labels) and not all(_sums_up(line, labels, count) for line in lines):
        doubt = "may be a summary, but is not clearly one, and is read as a move."
        layout.note(f"{quoted(labels[count])} {doubt}{layout.sheet.say_where}")
        count += 1
    for label in labels[count:]:
        layout.note(f"{quoted(label)} sums up the others: left out.")
    return count


def _sums_up(line: Sequence[Exact], labels: list[str], count: int) -> bool:
    """Whether the entries from `count` on are what their labels say of those before."""
    payoffs, mean = line[:count], Fraction(sum(line[:count]), count)
    fitting = {"total": [sum(payoffs)], "min": [min(payoffs)], "max": [max(payoffs)]}
    fitting["mean"] = [mean, *(round(mean, places) for places in range(1, 17))]
    words = [word.lastgroup or "" for word in map(_SUMMARY.fullmatch, labels[count:]) if word]
    return all(n in fitting.get(word, ()) for n, word in zip(line[count:], words, strict=True))
