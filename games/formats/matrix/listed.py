"""A payoff matrix as a list of row, column and payoff."""

from itertools import product

from nashcheck.support.errors import FormatError
from nashcheck.support.tables.layout import Layout, titled
from nashcheck.support.tables.numerals import values_of
from nashcheck.support.tables.readings import Ways
from nashcheck.support.tables.sheet import Sheet
from nashcheck.support.tables.summaries import drop_total
from nashcheck.support.text import quoted

from ...tree.matrix import Matrix
from .cells import is_payoff, payoffs_in

_SEAT, _MOVE = "(p|player|var|action|move|strategy)", "( (action|move|strategy|player|index))?"
# As `heading` spells them.
_TITLES = {
    "row": f"(row|i|{_SEAT} 1|level 0){_MOVE}",
    "column": f"(col|column|j|{_SEAT} 2|level 1){_MOVE}",
    "payoff": "((row|p 1|player 1) )?(payoff|value|utility|u|reward|freq|0)( 1)?",
    "other's payoff": "(col|column|p 2|player 2) (payoff|utility)|(payoff|utility|u|reward) 2",
}
_WIDEST = 8


def titled_columns(sheet: Sheet, header: int) -> list[int]:
    """Those of the row, the column and the payoffs; nothing, unless the titles are a list's."""
    found = titled(sheet.rows[header], _TITLES)
    if not found.keys() >= {"row", "column", "payoff"}:
        return []
    return [found[role][0] for role in _TITLES if role in found]


def is_list(layout: Layout) -> bool:
    """Whether the table has a pair of moves in each row. If titles say so, keeps their columns."""
    if not layout.rows or layout.options.labels:
        return False
    if layout.options.columns:
        return len(layout.columns) in (3, 4)
    if layout.header is not None and (columns := titled_columns(layout.sheet, layout.header)):
        layout.keep(columns)
        return True
    names_first = len(layout.columns) == 3 and _worded(layout) == layout.columns[:2]
    return names_first and bool(list_ways(layout))


def list_ways(layout: Layout) -> Ways:
    """The ways to read a list, if two columns name each pair of moves once, or all but a few."""
    worded = _worded(layout)
    numeric = [column for column in layout.columns[:_WIDEST] if column not in worded]
    leading = [column for column in worded if numeric and column < numeric[-1]]
    naming = leading[-2:] if len(leading) > 1 else layout.columns[:2]
    if len(naming) < 2 or not _name_pairs(*map(layout.column, naming)):
        return {}
    ways: Ways = {}
    for column in numeric:
        if column not in naming:
            words = f"as a list with its payoffs in column {layout.sheet.column_numbers[column]}"
            ways[words] = {"columns": layout.sheet.numbered([*naming, column])}
    return ways


def _worded(layout: Layout) -> list[int]:
    return [c for c in layout.columns[:_WIDEST] if not any(map(is_payoff, layout.column(c)))]


def _name_pairs(rows: list[str], columns: list[str]) -> bool:
    pairs = list(zip(rows, columns, strict=True))
    height, width = len(set(rows)), len(set(columns))
    missing = height * width - len(pairs)
    if min(height, width) < 2 or len(set(pairs)) < len(pairs) or len(pairs) < 4:
        return False
    if missing > max(height, width) or max(height, width) == len(pairs):
        return False
    first, second = values_of(rows), values_of(columns)
    if first is None or second is None:
        return True
    # Payoffs pair off so by chance. Numbers that name moves have no sign, and are listed in order.
    by_row, by_column = list(zip(first, second, strict=True)), list(zip(second, first, strict=True))
    in_order = by_row == sorted(by_row) or by_column == sorted(by_column)
    return in_order and min(first + second) >= 0 and (not missing or len(pairs) > 4)


def listed_matrix(layout: Layout) -> Matrix:
    drop_total(layout)
    sheet = layout.sheet
    first, second, *paid = layout.columns
    listed: dict[tuple[str, str], int] = {}
    for row in layout.rows:
        cells = sheet.rows[row]
        pair = cells[first], cells[second]
        if not all(pair):
            raise sheet.fault("the pair of names lacks one", row)
        if listed.setdefault(pair, row) != row:
            earlier = sheet.place(listed[pair])
            raise sheet.fault(f"the pair of names is repeated from {earlier}", row)
        if len(paid) == 2:  # Both players' payoffs become one cell, as a grid has them.
            cells[paid[0]] = f"({sheet.number(row, paid[0])}; {sheet.number(row, paid[1])})"
    rows, columns = (list(dict.fromkeys(moves)) for moves in zip(*listed, strict=True))
    for a, b in product(rows, columns):
        if (a, b) not in listed and not (layout.options.average and a == b):
            raise FormatError(f"{sheet.name} has no payoff for {quoted(a)} against {quoted(b)}")
    values, constant_sum = payoffs_in(layout, paid[:1])
    payoff = {pair: value for pair, (value,) in zip(listed, values, strict=True)}
    payoffs = [[payoff.get((a, b), 0) for b in columns] for a in rows]
    return Matrix(payoffs, rows, columns, constant_sum=constant_sum)
