"""Tells a table's labels from its numbers. A number is a label only on evidence."""

import re
from itertools import pairwise

from ..errors import FormatError
from ..support.text import quoted
from .layout import CellTest, Layout, counts_up
from .numerals import holds_number, values_of

_CORNER = re.compile(r"^$|\\|^Unnamed: 0$|^(#|id|index|no\.?|nr\.?)$", re.I)
_PERHAPS_CORNER = re.compile(r"/|\bvs\b|^(strateg|action|row|player|move|choice)\w*$", re.I)
_REMARKS = re.compile("(note|comment|remark)s?", re.I)


def find_labels(layout: Layout, is_value: CellTest, wary: bool) -> None:
    """Set `labels` and keep the columns of values. `wary` doubts numbers that look like labels."""
    _choose_columns(layout, is_value)
    if told := layout.sheet.options.labels:
        top, left = told in ("columns", "both"), told in ("rows", "both")
    else:
        top, left = _FirstLines(layout, is_value, wary).are_labels()
    if top and layout.header is None:
        layout.header = layout.rows.pop(0)
    if left and layout.labels is None:
        layout.labels = layout.columns.pop(0)
    if not layout.rows or not layout.columns:
        raise FormatError(f"{layout.sheet.name} has labels and no numbers")


def _choose_columns(layout: Layout, is_value: CellTest) -> None:
    """Keeps one run of columns for the values. Words beside it name the rows."""
    columns, first, last = _valued_columns(layout, is_value)
    # A player's name beside the rows fills one cell, where labels fill all but the corner.
    least = 2 if len(layout.rows) > 2 else 1
    worded = [c for c in columns[:first] if sum(map(bool, layout.column(c))) >= least]
    # To the right may stand remarks, or the names. What starts like a number there is one.
    for at in range(last + 1, len(columns)):
        texts = layout.column(columns[at])
        if _REMARKS.fullmatch(layout.title(columns[at])):
            continue
        if len(texts) < 2 or not any(texts) or all(re.match(r"\W*\d", text) for text in texts):
            last = at
        elif all(texts) and not worded:
            worded.append(columns[at])
    layout.labels = worded[-1] if worded else None
    layout.keep(columns[first : last + 1])


def _valued_columns(layout: Layout, is_value: CellTest) -> tuple[list[int], int, int]:
    """The columns left of any legend, and the positions of the first and last that hold values."""
    sheet, columns = layout.sheet, layout.columns
    body = [sheet.rows[row] for row in layout.rows]
    held = [at for at, c in enumerate(columns) if any(is_value(cells[c]) for cells in body)]
    if not held:
        raise FormatError(f"{sheet.name} holds no numbers")
    first = held[0]
    # Words among the numbers are names after an index, or a legend after an empty column.
    for before, after in pairwise(held):
        if after == before + 1:
            continue
        words = columns[before + 1]
        if before == 0 and layout.header is not None and counts_up(layout.column(columns[0])):
            first = after if all(layout.column(words)) else first
        elif before > first and sheet.column_numbers[words] - 1 not in sheet.column_numbers:
            columns = columns[: before + 1]
            layout.rows = [r for r in layout.rows if any(sheet.rows[r][c] for c in columns)]
            return columns, first, before
    return columns, first, held[-1]


class _FirstLines:
    """Tells whether the first row and the first column are labels, though they hold numbers.

    A pair of `ways` has the value of the option `labels` that reads a line as numbers, and then
    the one that reads it as labels.
    """

    def __init__(self, layout: Layout, is_value: CellTest, wary: bool) -> None:
        self.layout, self.sheet, self.is_value, self.wary = layout, layout.sheet, is_value, wary
        self.top = self.sheet.rows[layout.rows[0]]
        self.lines = {
            "row": [self.top[column] for column in layout.columns],
            "column": layout.column(layout.columns[0]),
        }

    def are_labels(self) -> tuple[bool, bool]:
        layout, top, across = self.layout, self.top, self.lines["row"]
        if layout.header is not None and layout.labels is not None:
            if self.wary and not top[layout.labels] and _like_labels(across):
                second_header = "this row has no label, so it may be a second header"
                raise self.sheet.fault(second_header, layout.rows[0])
            return True, True
        if layout.header is not None:
            corner = layout.title(layout.columns[0])
            return True, self._is_labels("column", corner, ways=("columns", "both"))
        if layout.labels is not None:
            return self._is_labels("row", top[layout.labels], ways=("rows", "both")), True
        if self.wary and self._is_printed_frame():
            top.insert(layout.columns[0], top.pop(layout.columns[-1]))
            return True, True
        if not self.is_value(across[0]):
            self._check_both_are_labels()
            return True, True
        return (
            self._is_labels("row", corner="0", ways=("none", "columns")),
            self._is_labels("column", corner="0", ways=("none", "rows")),
        )

    def _is_printed_frame(self) -> bool:
        """pandas prints no corner, so the columns' numbers start a cell early."""
        *numbers, last = self.lines["row"]
        counted = counts_up(numbers) and counts_up(self.lines["column"][1:])
        return len(numbers) > 1 and not last and counted

    def _check_both_are_labels(self) -> None:
        """For a table of numbers with a word in its corner."""
        (corner, *across), down = self.lines["row"], self.lines["column"][1:]
        named = _CORNER.search(corner) or _PERHAPS_CORNER.search(corner) or across == down
        counted = counts_up(across) and counts_up(down)
        if not (_like_labels(across) and _like_labels(down) and (named or counted)):
            doubt = self._doubt("row and column", self.lines["row"], ways=("none", "both"))
            raise self._fault(f"{quoted(corner)} is not a number, so {doubt}")
        self.layout.note(
            "the first row and column are read as labels, since their corner is no number."
        )

    def _is_labels(self, side: str, corner: str, ways: tuple[str, str]) -> bool:
        """Where that is in doubt, strong signs of labels are refused, and weak ones get a note."""
        line, depth = self.lines[side], len(self.lines["column" if side == "row" else "row"])
        open_corner, label_like = _CORNER.search(corner), _like_labels(line)
        if depth < 2 or not (open_corner or (self.wary and label_like)):
            return False
        if open_corner and (label_like or (not corner and _all_differ(line))):
            return True
        values, doubt = values_of(line) or [0], self._doubt(side, line, ways)
        steps = {after - before for before, after in pairwise(values)}
        even_steps = len(steps) == 1 and len(line) > 2 and min(values[0], *steps) > 0
        leaves_square = depth == len(line) + 1
        long_count = counts_up(line) and len(line) - values[0] > 2 and depth != len(line)
        worded = open_corner or _PERHAPS_CORNER.search(corner) or not all(map(self.is_value, line))
        if worded or long_count or (leaves_square and (even_steps or counts_up(line))):
            raise self._fault(doubt)
        if min(values) >= 0 and (len(line) > 2 or leaves_square or corner != "0"):
            self.layout.note(f"{doubt} It is read as numbers.")
        return False

    def _doubt(self, side: str, line: list[str], ways: tuple[str, str]) -> str:
        no, yes = (self.sheet.option("labels", way) for way in ways)
        return f"the first {side} {quoted(' '.join(line))} may be labels ({yes}) or not ({no})."

    def _fault(self, text: str) -> FormatError:
        return self.sheet.fault(text, self.layout.rows[0], self.layout.columns[0])


def _all_differ(line: list[str]) -> bool:
    return len(set(line) - {""}) == len(line)


def _like_labels(line: list[str]) -> bool:
    """Different words, or numbers in order."""
    if len(line) < 2 or not _all_differ(line):
        return False
    if (values := values_of(line)) is None:
        return not all(map(holds_number, line))
    return sorted(set(values)) in (values, values[::-1])
