"""Finds a square table in a sheet, and the names of its entries."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from nashcheck.games.errors import FormatError, InputError
from nashcheck.games.support.text import quoted
from nashcheck.games.tables.numerals import Exact, is_number
from nashcheck.games.tables.records import heading
from nashcheck.games.tables.sheet import Sheet

from .contest import name_key

BLANK = re.compile(r"[-\u2010-\u2015x\u00d7*.?/\\]*|n/?a|#n/a|nan|null|none", re.I)
RECORD = re.compile(r"([0-9]{1,12}) ?[-:\u2013] ?([0-9]{1,12})")
RESULT_WORDS: dict[str, Exact] = {
    **dict.fromkeys(("w", "win", "won"), 1),
    **dict.fromkeys(("d", "draw", "t", "tie"), Fraction(1, 2)),
    **dict.fromkeys(("l", "loss", "lost"), 0),
}
_SUMMARY = re.compile(r"(grand )?total|sum|mean|average|avg|overall|score|points|rank|wins|elo")

Pair = tuple[int, int]


@dataclass(frozen=True)
class TablePlace:
    """The entries' names, and for each pair of entries its row and column in the sheet."""

    names: list[str]
    spots: dict[Pair, Pair]
    notes: list[str]


def _square(names: list[str], rows: list[int], columns: list[int], notes: list[str]) -> TablePlace:
    spots = {(a, b): (r, c) for a, r in enumerate(rows) for b, c in enumerate(columns)}
    return TablePlace(names, spots, notes)


def find_table(sheet: Sheet, rows: list[int], forced: bool) -> TablePlace | None:
    cells = sheet.rows
    columns = [c for c in range(len(cells[0])) if any(cells[r][c] for r in rows)]
    if len(rows) < 2 or len(columns) < 2 or (len(rows) > 2 * len(columns) + 2 and not forced):
        return None
    for top in range(min(2, len(rows) - 2)):
        for side in reversed(range(min(2, len(columns) - 2))):
            if table := _labelled(sheet, rows[top], columns[side], rows[top + 1 :], columns):
                return table
    body, right = rows[1:], columns[1:]
    across, down = [cells[rows[0]][c] for c in columns], [cells[r][columns[0]] for r in rows]
    bare_top, bare_side = (all(map(_is_value, line)) for line in (across, down[1:]))
    if len(rows) == len(columns) and bare_top and bare_side:
        numbers = [str(entry + 1) for entry in range(len(rows))]
        return _square(numbers, rows, columns, ["The table has no names: they are numbers."])
    headed = len(body) == len(columns) and bare_side and _are_names(across)
    # Ballots as ranks under names can be square too, but their diagonal is never one even value.
    if headed and (forced or _even_diagonal(sheet, body, columns)):
        return _square(_distinct(sheet, [(rows[0], c) for c in columns]), body, columns, [])
    if len(rows) == len(right) and _mostly(_is_result, sheet, rows, right) and _are_names(down):
        return _square(_distinct(sheet, [(r, columns[0]) for r in rows]), rows, right, [])
    return None


def _is_result(text: str) -> bool:
    return is_number(text) or bool(RECORD.fullmatch(text))


def _is_result_or_word(text: str) -> bool:
    return _is_result(text) or text.lower() in RESULT_WORDS


def _is_value(text: str) -> bool:
    return is_number(text) or bool(BLANK.fullmatch(text))


def _even_diagonal(sheet: Sheet, rows: list[int], columns: list[int]) -> bool:
    texts = {sheet.rows[r][c] for r, c in zip(rows, columns, strict=True)}
    return len(texts) == 1 and not re.fullmatch("[1-9]", texts.pop())


def _are_names(texts: list[str]) -> bool:
    return all(text and not is_number(text) and ">" not in text for text in texts)


def _mostly(fits: Callable[[str], bool], sheet: Sheet, rows: list[int], columns: list[int]) -> bool:
    texts = Counter(sheet.rows[r][c] for r in rows for c in columns)
    given = {text: count for text, count in texts.items() if not BLANK.fullmatch(text)}
    return 3 * sum(count for text, count in given.items() if fits(text)) > 2 * sum(given.values())


def _distinct(sheet: Sheet, labels: list[Pair]) -> list[str]:
    seen: dict[str, Pair] = {}
    for spot in labels:
        name = sheet.rows[spot[0]][spot[1]]
        if not name:
            raise FormatError(f"{sheet.place(*spot)}: a name is missing")
        if (first := seen.setdefault(name_key(name), spot)) != spot:
            raise InputError(
                f"{sheet.place(*spot)}: the name {quoted(name)} is repeated from "
                f"{sheet.place(*first)}"
            )
    return [" ".join(sheet.rows[r][c].split()) for r, c in labels]


def _labelled(
    sheet: Sheet, top: int, side: int, body: list[int], columns: list[int]
) -> TablePlace | None:
    """The table whose names stand both in row `top` and in column `side`, in any order."""
    cells, right = sheet.rows, [c for c in columns if c > side]
    down = {r: name_key(cells[r][side]) for r in body}
    across = {c: name_key(cells[top][c]) for c in right}
    if name_key(cells[top][side]) in set(down.values()) - {""} and not cells[top][right[-1]]:
        # R leaves out the corner, so that the names start a column early.
        across = {c: name_key(cells[top][c - 1]) for c in right}
    elif is_number(cells[top][side]) or name_key(cells[top][side]) in set(down.values()) - {""}:
        return None
    notes = []
    for labels, place in ((down, lambda r: (r, side)), (across, lambda c: (top, c))):
        for line, key in list(labels.items()):
            both = key in down.values() and key in across.values()
            if _SUMMARY.fullmatch(heading(key)) and not (both and heading(key) != "total"):
                notes.append(f"{sheet.place(*place(line))}: {quoted(key)} is no entry: left out.")
                del labels[line]
    for c, key in list(across.items()):
        if key not in down.values() and not any(_is_result_or_word(cells[r][c]) for r in down):
            notes.append(f"{sheet.place(top, c)}: {quoted(key)} holds no results: left out.")
            del across[c]
    counting = [[str(i + start) for i in range(len(down))] for start in (0, 1)]
    if list(across.values()) in counting and _are_names(list(down.values())):
        across = dict(zip(across, down.values(), strict=True))
    shared = (set(down.values()) & set(across.values())) - {""}
    rows, used = list(down), list(across)
    if len(shared) < max(2, len(rows) / 2) or not _mostly(_is_result_or_word, sheet, rows, used):
        return None
    names = _distinct(sheet, [(r, side) for r in rows])
    column_of: dict[str, int] = {}
    for c, key in across.items():
        if key not in down.values() or column_of.setdefault(key, c) != c:
            fault = "is repeated" if key in column_of else "has no row"
            raise FormatError(f"{sheet.place(top, c)}: the column {quoted(cells[top][c])} {fault}")
    for r, name in zip(rows, names, strict=True):
        if down[r] not in column_of:
            raise FormatError(f"{sheet.place(r, side)}: the row {quoted(name)} has no column")
    return _square(names, rows, [column_of[down[r]] for r in rows], notes)
