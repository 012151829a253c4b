"""Finds the records of a sheet, among its titles, comments and footnotes."""

import re
from collections.abc import Callable

from ..errors import FormatError
from ..support.text import quoted
from .numerals import is_number
from .sheet import Sheet

_UNIT = re.compile(r"-?|%|\([^0-9]*\)|\[[^0-9]*\]")
_TOTAL = re.compile(r"(grand )?totals?:?", re.I)


def record_rows(sheet: Sheet, is_record: Callable[[str], bool], notes: list[str]) -> list[int]:
    """The rows of the table, its header among them. What is left out goes into `notes`.

    `is_record` tells whether a row with this one cell belongs to the table.
    """
    cells = sheet.rows
    kept = [r for r, row in enumerate(cells) if not row[0].startswith(("# ", "//", "```"))]
    filled = {r: [cell for cell in cells[r] if cell] for r in kept}
    full = [r for r in kept if len(filled[r]) > 1 or is_record(filled[r][0])] or kept
    if not full:
        raise FormatError(f"{sheet.name} holds nothing but comments")

    def adjacent(row: int) -> bool:
        return sheet.row_numbers[row] - sheet.row_numbers[row - 1] == 1

    first, last = full[0], full[-1]
    # A title that the delimiter has cut in two is narrower than the table, and stands apart.
    if len(full) > 2 and not adjacent(full[1]) and adjacent(full[2]):
        cut_title = len(filled[first]) < len(filled[full[1]]) and not is_record(filled[first][-1])
        first = full[1] if cut_title else first
    # One word right under the table is a record that lacks its other cells.
    while last + 1 in filled and adjacent(last + 1) and len(filled[last + 1][0].split()) < 3:
        last += 1
    rows = [r for r in kept if first <= r <= last and (r == first or not _repeats(sheet, r, first))]
    if len(rows) > 2 and _groups_columns(*(cells[r] for r in rows[:3])):
        del rows[0]
    if len(rows) > 2 and is_units(cells[rows[1]]):
        del rows[1]
    if len(rows) > 2 and any(map(_TOTAL.fullmatch, filled[rows[-1]][:2])):
        del rows[-1]
    for r in sorted(set(kept) - set(rows)):
        notes.append(f"{sheet.place(r)} ({quoted(filled[r][0])}) is not data: left out.")
    return rows


def is_units(cells: list[str]) -> bool:
    """Whether these cells under a header give units, such as `(kg)`, `%` or `-`."""
    return all(map(_UNIT.fullmatch, cells))


def _groups_columns(row: list[str], titles: list[str], record: list[str]) -> bool:
    """Whether a row holds merged cells that stand over the titles of columns of numbers."""
    numbered = [any(map(is_number, cells)) for cells in (row, titles, record)]
    return numbered == [False, False, True] and all(titles[1:]) and not all(row[1:])


def heading(cell: str) -> str:
    """A column's title, as lower-case words: `HomeTeam` and `home_team` give `home team`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=[0-9])", " ", cell)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def _repeats(sheet: Sheet, row: int, first: int) -> bool:
    """Whether a row is the header again, as where two files were joined."""
    titles = {"die", "name", "face", "winner", "result", "count", "votes", "ballot", "ranking"}
    cells = sheet.rows[row]
    return cells == sheet.rows[first] and not titles.isdisjoint(map(heading, cells))
