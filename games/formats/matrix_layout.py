"""Finds which cells of a sheet are payoffs, among labels, titles and footnotes."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from ..errors import FormatError
from ..support.text import quoted
from ..tables.numerals import values_of
from ..tables.records import is_units
from ..tables.sheet import Sheet

Labels = Literal["none", "rows", "columns", "both"]

_CORNER = re.compile(r"^$|\\|^Unnamed: 0$|^(#|id|index|no\.?|nr\.?)$", re.I)
_PERHAPS_CORNER = re.compile(r"/|\bvs\b|^(strateg|action|row|player|move|choice)\w*$", re.I)
_REMARKS = re.compile(r"(note|comment|remark)s?", re.I)


class Layout:
    """`rows` and `columns` hold the payoffs; `header` and `label_column` the labels, if any.

    All are positions in the sheet. Where a file can be read in two ways and neither is far more
    likely, this raises rather than guesses. What it leaves out, it lists in `notes`.
    """

    def __init__(self, sheet: Sheet, labels: Labels | None, numeric: Callable[[str], bool]) -> None:
        self.sheet, self.cells, self.numeric = sheet, sheet.rows, numeric
        self.notes: list[str] = []
        self.header: int | None = None
        self.label_column: int | None = None
        self.rows, self._outside = self._body()
        self.columns = self._number_columns()
        self._find_header()
        self._settle_labels(labels)
        self._account_for_the_rest()

    def row_labels(self) -> list[str] | None:
        column = self.label_column
        return None if column is None else [self.cells[row][column] for row in self.rows]

    def column_labels(self) -> list[str] | None:
        if self.header is None:
            return None
        header, shift = self.cells[self.header], self._lacks_corner()
        return [header[column - shift] for column in self.columns]

    def _body(self) -> tuple[list[int], list[int]]:
        """The rows from the first that holds payoffs to the last, and those outside them."""
        counts = [sum(map(self.numeric, row)) for row in self.cells]
        numbers = {r: count for r, count in enumerate(counts) if not self._is_comment(r, count)}
        if not (most := max(numbers.values(), default=0)):
            raise FormatError(f"{self.sheet.name} holds no numbers, so it is no payoff matrix")
        first, *_, last = [r for r, count in numbers.items() if count > (most > 1)] * 2
        # A row with a lone number is a title only if a header or an empty row sets it apart.
        while numbers.get(first - 1) and self._follows_closely(first):
            first -= 1
        while last + 1 in numbers and self._follows_closely(last + 1):
            if not numbers[last + 1] and self._filled(last + 1) < max(most, 2):
                break
            last += 1
        for r in numbers:
            if r > last and numbers[r] and (self.numeric(self.cells[r][0]) or self._filled(r) > 2):
                last = r
        inside = [r for r in numbers if first <= r <= last]
        return inside, [r for r in numbers if not first <= r <= last]

    def _is_comment(self, row: int, numbers: int) -> bool:
        start = self.cells[row][0]
        if self.sheet.delimiter == " ":
            return start == "#"
        return not numbers and start.startswith(("# ", "//"))

    def _follows_closely(self, row: int) -> bool:
        return self.sheet.row_numbers[row] - self.sheet.row_numbers[row - 1] == 1

    def _filled(self, row: int) -> int:
        return len(self.cells[row]) - self.cells[row].count("")

    def _column(self, column: int) -> list[str]:
        return [self.cells[row][column] for row in self.rows]

    def _number_columns(self) -> list[int]:
        used = [c for c in range(len(self.cells[0])) if any(self._column(c))]
        holding = [c for c in used if any(map(self.numeric, self._column(c)))]
        # A player's name beside the rows fills one cell, where labels fill all but the corner.
        least = 2 if len(self.rows) > 2 else 1
        worded = [c for c in used if sum(map(bool, self._column(c))) >= least]
        self.label_column = max((c for c in worded if c < holding[0]), default=None)
        return [c for c in used if holding[0] <= c <= holding[-1]]

    def _find_header(self) -> None:
        """The row of words above the payoffs, unless that is only a title."""
        first, width = self.rows[0], len(self.columns)
        corner, *labels = self.row_labels() or [""]
        if labels and all(labels) and not corner:
            return
        worded = [r for r in self._outside if r < first and self._filled(r) >= max(width - 1, 1)]
        if self.label_column is None and _counts(self._column(self.columns[0])) and width > 2:
            candidates = worded
        else:
            candidates = [r for r in worded if all(self.cells[r][c] for c in self.columns[1:])]
            candidates = candidates or [r for r in worded if self._filled(r) >= width]
        # A title with a comma in it has several cells too, but not one for each column.
        beyond = self.columns[-1] + 1
        if self.label_column is None and not (first and self._follows_closely(first)):
            candidates = [r for r in candidates if not any(self.cells[r][beyond:])]
        if not self.cells[first][self.columns[0]]:
            candidates = [r for r in candidates if self._filled(r) >= width]
        # A row of units may stand between the labels and the payoffs.
        named = [r for r in candidates if not is_units([self.cells[r][c] for c in self.columns])]
        if not candidates:
            return
        self.header = (named or candidates)[-1]
        repeats = [r for r in self.rows if self.cells[r] == self.cells[self.header]]
        self.rows = [r for r in self.rows if r not in repeats]
        labels = self.row_labels() or []
        if repeats and len(set(labels)) < len(labels):
            raise FormatError(
                f"{self.sheet.place(repeats[0])}: a second matrix starts here. "
                "Keep only the row player's payoffs."
            )

    def _settle_labels(self, labels: Labels | None) -> None:
        """Take the first row or column of numbers for labels, where that is what they are."""
        if labels is None:
            top, side = self._guess()
        else:
            top, side = labels in ("columns", "both"), labels in ("rows", "both")
        if top and self.header is None:
            self.header = self.rows.pop(0)
        if side and self.label_column is None:
            self.label_column = self.columns.pop(0)
        if not self.rows or not self.columns:
            raise FormatError(f"{self.sheet.name} has labels and no payoffs")

    def _guess(self) -> tuple[bool, bool]:
        """Whether there are labels along the top, and down the side."""
        rows, columns = self.rows, self.columns
        across, down = [self.cells[rows[0]][c] for c in columns], self._column(columns[0])
        left = columns[0] if self.label_column is None else self.label_column
        corner = self.cells[rows[0] if self.header is None else self.header][left]
        if self.header is not None and self.label_column is not None:
            return True, True
        if self.header is not None:
            corner = corner if self.cells[self.header][columns[-1]] else ""
            return True, self._is_labels(down, corner, len(columns), "column", "columns", "both")
        if self.label_column is not None:
            return self._is_labels(across, corner, len(rows), "row", "rows", "both"), True
        if not self.numeric(corner):
            lines = (across[1:], down[1:])
            named = _CORNER.search(corner) or _PERHAPS_CORNER.search(corner)
            if not all(map(_like_labels, lines)) or not (named or all(map(_counts, lines))):
                if corner and self._like_payoffs(across[1:] + down[1:]):
                    self.sheet.number(rows[0], columns[0], "")
                raise self._ambiguous("row and column", across, "none", "both")
            self.notes.append("The first row and column are read as labels, not as payoffs.")
            return True, True
        self._is_labels(across, "0", len(rows), "row", "none", "columns")
        self._is_labels(down, "0", len(columns), "column", "none", "rows")
        return False, False

    def _like_payoffs(self, line: list[str]) -> bool:
        return all(map(self.numeric, line)) and any(text.startswith("-") for text in line)

    def _is_labels(
        self, line: list[str], corner: str, lines: int, what: str, *options: str
    ) -> bool:
        """Whether the first of `lines` rows or columns, which holds numbers, is labels."""
        if lines < 2:
            return False
        if _CORNER.search(corner):
            if _like_labels(line) or (
                not corner and len(set(line)) == len(line) and "" not in line
            ):
                return True
            raise self._ambiguous(what, line, *options)
        if len(line) < 2 or "" in line:
            return False
        if not all(map(self.numeric, line)) or _PERHAPS_CORNER.search(corner):
            if _like_labels(line):
                raise self._ambiguous(what, line, *options)
        elif values := values_of(line):
            steps = {after - before for before, after in pairwise(values)}
            even = len(steps) == 1 and min(steps) > 0 and len(line) > 2 and values[0] > 0
            square_without = lines == len(line) + 1
            long = len(line) - values[0] > 2 and lines != len(line)
            if (_counts(line) and (square_without or long)) or (even and square_without):
                raise self._ambiguous(what, line, *options)
            if _counts(line) and len(line) > 2:
                advice = f"For labels, add ,labels={options[1]} to the file's name."
                self.notes.append(f"The first {what} is read as payoffs. {advice}")
        return False

    def _ambiguous(self, what: str, line: list[str], *options: str) -> FormatError:
        name, (payoffs, labels) = self.sheet.name, options
        return FormatError(
            f"{self.sheet.place(self.rows[0], self.columns[0])}: the first {what} "
            f"({quoted(' | '.join(line))}) may be labels or payoffs. "
            f"Write {name},labels={labels} for labels, or {name},labels={payoffs} for payoffs."
        )

    def _lacks_corner(self) -> bool:
        """R and hand-aligned text leave out the corner, so that labels start a column early."""
        if self.header is None or self.label_column != self.columns[0] - 1:
            return False
        header = self.cells[self.header]
        return bool(header[self.label_column]) and not header[self.columns[-1]]

    def _account_for_the_rest(self) -> None:
        """Note what is left out, and refuse a labelled row or column that has no payoffs."""
        sheet, labels = self.sheet, self.column_labels() or []
        for column in range(self.columns[0], len(self.cells[0])):
            texts = [] if column in self.columns else self._column(column)
            title = "" if self.header is None else self.cells[self.header][column]
            if len(texts) > 1 and all(texts) and self.label_column is None:
                self.label_column = column
            elif any(texts) and len(texts) > 1:
                place = sheet.place(self.rows[texts.index(max(texts))], column)
                self.notes.append(f"{place} is in a column without numbers: left out.")
            elif texts and (title or any(texts)) and not _REMARKS.fullmatch(title):
                sheet.number(self.rows[0], column)
        for row in self._outside:
            label = "" if self.label_column is None else self.cells[row][self.label_column]
            if row > self.rows[-1] and label and label in labels:
                sheet.number(row, self.columns[0])
            if row != self.header and (row > self.rows[-1] or self._filled(row) > 1):
                self.notes.append(f"{sheet.place(row)} is not part of the matrix: left out.")


def _like_labels(line: list[str]) -> bool:
    """Different words, or numbers in order."""
    if (values := values_of(line)) is None:
        return len(set(line)) == len(line) > 1 and "" not in line
    return len(values) > 1 and sorted(set(values)) in (values, values[::-1])


def _counts(line: list[str]) -> bool:
    """Whether a line is 0, 1, 2, ... or 1, 2, 3, ..."""
    return any(line == [str(i + first) for i in range(len(line))] for first in (0, 1))
