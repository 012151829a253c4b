"""Tells a table's labels from its numbers. A number is a label only on evidence."""

import re
from itertools import pairwise

from ..errors import FormatError
from ..support.text import quoted
from .layout import CellTest, Layout, counts_up
from .numerals import holds_number, values_of

_CORNER = re.compile(r"^$|\\|^Unnamed: 0$|^(#|id|index|no\.?|nr\.?)$", re.I)
_PERHAPS_CORNER = re.compile(r"/|\bvs\b|^(strateg|action|row|player|move|choice)\w*$", re.I)


def find_labels(layout: Layout, is_value: CellTest, wary: bool) -> None:
    """Set `labels` and keep the columns of values. `wary` doubts numbers that look like labels."""
    sheet, columns, told = layout.sheet, layout.columns, layout.sheet.options.labels
    body = [sheet.rows[row] for row in layout.rows]
    held = [at for at, c in enumerate(columns) if any(is_value(cells[c]) for cells in body)]
    if not held:
        raise FormatError(f"{sheet.name} holds no numbers")
    # Words among the numbers: names after an index, or a legend after an empty column.
    for before in [before for before, after in pairwise(held) if after > before + 1]:
        side, words = (layout.column(columns[at]) for at in (before, before + 1))
        apart = sheet.column_numbers[columns[before + 1]] - 1 not in sheet.column_numbers
        if not before and layout.header is not None and counts_up(side):
            held = held[1:] if all(words) else held
        elif apart and before > held[0]:
            held, columns = [at for at in held if at <= before], columns[: before + 1]
            layout.rows = [r for r in layout.rows if any(sheet.rows[r][c] for c in columns)]
            break
    # A player's name beside the rows fills one cell, where labels fill all but the corner.
    least, last = 2 if len(layout.rows) > 2 else 1, held[-1]
    worded = [c for c in columns[: held[0]] if sum(map(bool, layout.column(c))) >= least]
    # To the right may stand remarks, or the names. What starts like a number there is one.
    for at, column in enumerate(columns[last + 1 :], last + 1):
        texts = layout.column(column)
        if not re.fullmatch("(note|comment|remark)s?", layout.title(column), re.I):
            if not any(texts) or not texts[1:] or all(re.match(r"\W*\d", t) for t in texts):
                last = at
            elif all(texts) and not worded:
                worded.append(column)
    layout.labels = worded[-1] if worded else None
    layout.keep(columns[held[0] : last + 1])
    said = told in ("columns", "both"), told in ("rows", "both")
    top, left = said if told else _numbers_as_labels(layout, is_value, wary)
    if top and layout.header is None:
        layout.header = layout.rows.pop(0)
    if left and layout.labels is None:
        layout.labels = layout.columns.pop(0)
    if not layout.rows or not layout.columns:
        raise FormatError(f"{sheet.name} has labels and no numbers")


def _numbers_as_labels(layout: Layout, is_value: CellTest, wary: bool) -> tuple[bool, bool]:
    """Whether the first row, and the first column, are labels though they hold numbers."""
    sheet, row, columns = layout.sheet, layout.rows[0], layout.columns
    first, down = sheet.rows[row], layout.column(columns[0])
    across = [first[column] for column in columns]

    def doubt(what: str, line: list[str], numbers: str, labels: str) -> str:
        yes, no = (sheet.option("labels", way) for way in (labels, numbers))
        return f"the first {what} {quoted(' '.join(line))} may be labels ({yes}) or not ({no})."

    def judge(line: list[str], corner: str, numbers: str, labels: str) -> bool:
        """`numbers` and `labels` are the values of the option that give each reading."""
        what, lines = ("row", len(down)) if line is across else ("column", len(across))
        open_corner, label_like = _CORNER.search(corner), _like_labels(line)
        if lines < 2 or not (open_corner or (wary and label_like)):
            return False
        if open_corner and (label_like or (not corner and len(set(line) - {""}) == len(line))):
            return True
        # It is in doubt. Strong signs of labels are refused, and weak ones get a note.
        values = values_of(line) or [0]
        steps = {after - before for before, after in pairwise(values)}
        even_steps = len(steps) == 1 and len(line) > 2 and min(values[0], *steps) > 0
        leaves_square = lines == len(line) + 1
        long_count = counts_up(line) and len(line) - values[0] > 2 and lines != len(line)
        worded = open_corner or _PERHAPS_CORNER.search(corner) or not all(map(is_value, line))
        if worded or long_count or (leaves_square and (even_steps or counts_up(line))):
            raise sheet.fault(doubt(what, line, numbers, labels), row, columns[0])
        if min(values) >= 0 and (len(line) > 2 or leaves_square or corner != "0"):
            layout.note(f"{doubt(what, line, numbers, labels)} It is read as numbers.")
        return False

    if layout.header is not None:
        if layout.labels is not None and not first[layout.labels] and _like_labels(across) and wary:
            raise sheet.fault("this row has no label, so it may be a second header", row)
        corner = layout.title(columns[0])
        return True, layout.labels is not None or judge(down, corner, "columns", "both")
    if layout.labels is not None:
        return judge(across, first[layout.labels], "rows", "both"), True
    if wary and across[2:] and not across[-1] and counts_up(across[:-1]) and counts_up(down[1:]):
        first.insert(columns[0], first.pop(columns[-1]))  # pandas prints no corner
        return True, True
    if is_value(corner := across[0]):
        return judge(across, "0", "none", "columns"), judge(down, "0", "none", "rows")
    lines = (across[1:], down[1:])
    named = _CORNER.search(corner) or _PERHAPS_CORNER.search(corner) or lines[0] == lines[1]
    if not all(map(_like_labels, lines)) or not (named or all(map(counts_up, lines))):
        fault = doubt("row and column", across, "none", "both")
        raise sheet.fault(f"{quoted(corner)} is not a number, so {fault}", row, columns[0])
    layout.note("the first row and column are read as labels, since their corner is no number.")
    return True, True


def _like_labels(line: list[str]) -> bool:
    """Different words, or numbers in order."""
    if len(set(line) - {""}) != len(line) or len(line) < 2:
        return False
    if (values := values_of(line)) is None:
        return not all(map(holds_number, line))
    return sorted(set(values)) in (values, values[::-1])
