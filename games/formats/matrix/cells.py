"""What the cells of a matrix hold: the row player's payoff, or both players'."""

import re
from itertools import product

from nashcheck.support.tables.layout import Layout
from nashcheck.support.tables.numerals import Exact, holds_number, is_number, values_of
from nashcheck.support.tables.readings import Doubt, Ways
from nashcheck.support.tables.sheet import Sheet
from nashcheck.support.text import quoted

from ...tree.matrix import unequal_sums

_PAIR = re.compile(r"[(\[]?(?:([^;()\[\]]+);([^;()\[\]]+)|([^,()\[\]]+),([^,()\[\]]+))[)\]]?")

# Each text, with the row and the column where it first stands.
Spots = dict[str, tuple[int, int]]


def is_payoff(text: str) -> bool:
    return holds_number(text) or bool(_pair(text))


def payoffs_in(layout: Layout, columns: list[int]) -> tuple[list[list[Exact]], Exact]:
    """The row player's payoffs, and what both players' add to."""
    sheet, cells = layout.sheet, layout.sheet.rows
    spots: Spots = {}
    for row, column in product(layout.rows, columns):
        spots.setdefault(cells[row][column], (row, column))
    total: Exact = 0
    if _are_pairs(sheet, spots):
        values = {text: _pair(text)[0] for text in spots}
        total = _constant_sum(sheet, spots)
    else:
        values = {text: sheet.number(*spot) for text, spot in spots.items()}
    return [[values[cells[row][column]] for column in columns] for row in layout.rows], total


def _constant_sum(sheet: Sheet, spots: Spots) -> Exact:
    first, *others = spots
    total = sum(_pair(first))
    for other in others:
        if sum(_pair(other)) != total:
            leaves = ((sheet.place(*spots[text]), _pair(text)) for text in (first, other))
            raise unequal_sums(sheet.name, *leaves)
    return total


def _are_pairs(sheet: Sheet, spots: Spots) -> bool:
    """Whether each cell holds both players' payoffs. `3,1` may also be one with a decimal comma."""
    decimal = sheet.options.decimal
    if not all(map(_pair, spots)):
        return False
    if not all(map(is_number, spots)) or all(text.startswith("(") for text in spots):
        return decimal != "comma" or all(";" in text for text in spots)
    if decimal:
        thousands = all(re.search(r",\d{3}", text) for text in spots)
        return decimal == "point" and not thousands
    like_decimals = any(re.search(r"^\D0,|,0\d", text) for text in spots)
    one_sum = len(spots) > 1 and len({sum(_pair(text)) for text in spots}) == 1
    if one_sum and not like_decimals:
        text, spot = next(iter(spots.items()))
        ways: Ways = {"as two payoffs": {"decimal": "point"}, "as one number": {"decimal": "comma"}}
        raise Doubt(f"{sheet.place(*spot)}: {quoted(text)} may be a pair or a decimal", ways)
    return False


def _pair(text: str) -> list[Exact]:
    """Both players' payoffs, from a cell such as `(1, -1)`; else nothing."""
    parts = _PAIR.fullmatch(text)
    if not parts:
        return []
    return values_of(filter(None, parts.groups())) or []
