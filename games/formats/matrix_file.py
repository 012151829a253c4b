"""Finds the payoff matrix in a sheet, among its labels, titles and footnotes."""

import re
from functools import cache
from itertools import pairwise
from typing import Literal

from ..errors import FormatError, NumberError
from ..files import PathLike
from ..game import MAX_NODES
from ..tree_builder import RAISE_THE_LIMIT
from .matrix import Matrix, unequal_sums
from .numerals import Exact, is_number, parse_number
from .sheet import DecimalMark, Sheet, read_sheet
from .text import quoted

Labels = Literal["none", "rows", "columns", "both"]

_ROOM_FOR_LABELS = 10_000
_PAIR = re.compile(r"[(\[]?([^,;()\[\]]+)[,;]([^,;()\[\]]+)[)\]]?")
_SUMMARY = re.compile(r"((row|col|column|grand)\W*)?(total|sum|min|max)(imum|ima|s)?\W*", re.I)


def read_matrix(
    path: PathLike,
    labels: Labels | None = None,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    *,
    max_nodes: int = MAX_NODES,
) -> Matrix:
    """The matrix in a CSV, TSV or `.xlsx` file. The options settle what the file leaves open."""
    most = max_nodes + _ROOM_FOR_LABELS
    cells = read_sheet(path, sheet=sheet, decimal=decimal, max_cells=most, hint=RAISE_THE_LIMIT)
    return _Layout(cells, labels).matrix()


class _Layout:
    """Narrows `rows` and `columns`, which are positions in the sheet, down to the payoffs."""

    def __init__(self, sheet: Sheet, labels: Labels | None) -> None:
        self.sheet, self.cells, self.labels = sheet, sheet.rows, labels
        self.numeric = cache(lambda text: is_number(text) or _pair(text) is not None)
        self.notes: list[str] = []
        self.header: int | None = None
        self.label_column: int | None = None
        self.rows = self._body()
        self.columns = self._number_columns()
        self._settle_labels()

    def matrix(self) -> Matrix:
        column_labels = self._column_labels()
        row_labels = None
        if self.label_column is not None:
            row_labels = [self.cells[row][self.label_column] for row in self.rows]
        payoffs, constant_sum = self._payoffs()
        while row_labels and _summarises(row_labels[-1], payoffs):
            self.notes.append(f"The row {quoted(row_labels.pop())} sums up the others: left out.")
            payoffs.pop()
        while column_labels and _summarises(column_labels[-1], list(zip(*payoffs, strict=True))):
            label = quoted(column_labels.pop())
            self.notes.append(f"The column {label} sums up the others: left out.")
            payoffs = [row[:-1] for row in payoffs]
        return Matrix(payoffs, row_labels, column_labels, tuple(self.notes), constant_sum)

    def _body(self) -> list[int]:
        """The rows that hold numbers, below any titles and the header, and above any footnotes."""
        cells = self.cells
        kept = [r for r, row in enumerate(cells) if not row[0].startswith(("# ", "//"))]
        numbers = {r: sum(map(self.numeric, cells[r])) for r in kept}
        if not (most := max(numbers.values(), default=0)):
            raise FormatError(f"{self.sheet.name} holds no numbers, so it is no payoff matrix")
        filled = {r: len(cells[r]) - cells[r].count("") for r in kept}
        first, *_, last = [r for r in kept if numbers[r] > (most > 1)] * 2
        above = [r for r in kept if r < first]
        # A row with a lone number is a title only if a header or an empty row sets it apart.
        while above and numbers[above[-1]] and self._adjacent(above[-1], first):
            first = above.pop()
        for r in (r for r in kept if r > last):
            if numbers[r] or (filled[r] >= most > 1 and self._adjacent(last, r)):
                last = r
        headers = [r for r in above if filled[r] >= min(most, 2) and not numbers[r]]
        if headers and (self._adjacent(headers[-1], first) or filled[headers[-1]] >= most - 1):
            self.header = headers[-1] if filled[headers[-1]] >= most - 1 else None
        for r in kept:
            if r != self.header and ((r < first and (numbers[r] or filled[r] > 1)) or r > last):
                self.notes.append(f"{self.sheet.place(r)} is not part of the matrix: left out.")
        repeated = None if self.header is None else cells[self.header]
        return [r for r in kept if first <= r <= last and cells[r] != repeated]

    def _adjacent(self, upper: int, lower: int) -> bool:
        return self.sheet.row_numbers[lower] - self.sheet.row_numbers[upper] == 1

    def _number_columns(self) -> list[int]:
        everything = range(len(self.cells[0]))
        used = [c for c in everything if any(self.cells[r][c] for r in self.rows)]
        holding = [c for c in used if any(self.numeric(self.cells[r][c]) for r in self.rows)]
        if before := [c for c in used if c < holding[0]]:
            self.label_column = before[-1]
        for c in used:
            if c > holding[-1]:
                place = self.sheet.place(next(r for r in self.rows if self.cells[r][c]), c)
                self.notes.append(f"{place} is in a column without numbers: left out.")
        return [c for c in used if holding[0] <= c <= holding[-1]]

    def _settle_labels(self) -> None:
        """Take the first row or column of numbers for labels, where that is what they are."""
        if self.labels is None:
            top, side = self._guess()
        else:
            top, side = self.labels in ("columns", "both"), self.labels in ("rows", "both")
            if self.label_column is not None and not side:
                self.sheet.number(self.rows[0], self.label_column)
        if top and self.header is None:
            self.header = self.rows.pop(0)
        if side and self.label_column is None:
            self.label_column = self.columns.pop(0)
        if not self.rows or not self.columns:
            raise FormatError(f"{self.sheet.name} has labels and no payoffs")

    def _guess(self) -> tuple[bool, bool]:
        cells, rows, columns = self.cells, self.rows, self.columns
        across = [cells[rows[0]][c] for c in columns]
        down = [cells[r][columns[0]] for r in rows]
        left = columns[0] if self.label_column is None else self.label_column
        corner = cells[rows[0] if self.header is None else self.header][left]
        open_corner = not corner or bool(re.search(r"\\|\D ?/ ?\D|\bvs\b|^Unnamed: 0$", corner))
        if self.header is not None and self.label_column is not None:
            return True, True
        if self.header is not None:
            if open_corner or not cells[self.header][columns[-1]]:
                return True, True
            self._check_payoffs(down, len(columns), "column", "columns", "both")
        elif self.label_column is not None:
            if open_corner and len(rows) > 1:
                return True, True
            self._check_payoffs(across, len(rows), "row", "rows", "both")
        elif not self.numeric(corner):
            if not all(self._like_labels(line[1:]) for line in (across, down)):
                raise self._ambiguous("row and column", across, "none", "both")
            return True, True
        else:
            self._check_payoffs(across, len(rows), "row", "none", "columns")
            self._check_payoffs(down, len(columns), "column", "none", "rows")
        return False, False

    def _like_labels(self, line: list[str]) -> bool:
        values = _values(line)
        if values is None:
            return len(set(line)) == len(line) > 1 and "" not in line
        return len(values) > 1 and sorted(set(values)) in (values, values[::-1])

    def _check_payoffs(self, line: list[str], lines: int, what: str, *options: str) -> None:
        """Refuse to guess where the first of `lines` rows or columns may as well be labels."""
        if lines < 2 or len(line) < 2:
            return
        if not all(self.numeric(text) for text in line if text):
            if self._like_labels(line):
                raise self._ambiguous(what, line, *options)
        elif values := _values(line):
            steps = {after - before for before, after in pairwise(values)}
            counts = steps == {1} and values[0] in (0, 1)
            even = len(steps) == 1 and min(steps) > 0 and len(line) > 2
            square_without = lines == len(line) + 1
            long = len(line) - values[0] > 2 and lines != len(line)
            if (square_without and (counts or even)) or (counts and long):
                raise self._ambiguous(what, line, *options)
            if counts:
                self.notes.append(
                    f"The first {what} is read as payoffs. For labels, add ,labels={options[1]}"
                )

    def _ambiguous(self, what: str, line: list[str], *options: str) -> FormatError:
        name, (payoffs, labels) = self.sheet.name, options
        return FormatError(
            f"{self.sheet.place(self.rows[0], self.columns[0])}: the first {what} "
            f"({quoted(' | '.join(line))}) may be labels or payoffs. "
            f"Write {name},labels={labels} for labels, or {name},labels={payoffs} for payoffs."
        )

    def _column_labels(self) -> list[str] | None:
        if self.header is None:
            return None
        header = self.cells[self.header]
        # R and hand-aligned text leave out the corner, so that the labels start a column early.
        shift = self.label_column is not None and header[self.label_column] != ""
        shift = shift and not header[self.columns[-1]]
        if not shift:
            for column in range(self.columns[0], len(header)):
                if header[column] and not any(self.cells[r][column] for r in self.rows):
                    place = self.sheet.place(self.header, column)
                    self.notes.append(f"{place} heads an empty column: left out.")
        return [header[column - shift] for column in self.columns]

    def _payoffs(self) -> tuple[list[list[Exact]], Exact]:
        name = self.sheet.name
        texts = {self.cells[r][c] for r in self.rows for c in self.columns}
        if self.sheet.decimal != "comma" and all(map(_pair, texts)):
            if not all(map(is_number, texts)) or all(text[0] == "(" for text in texts):
                return self._paired_payoffs()
            if len(texts) > 1 and len({sum(_pair(text) or ()) for text in texts}) == 1:
                raise FormatError(
                    f"{self.sheet.place(self.rows[0], self.columns[0])}: each cell may be one "
                    f"number or both players' payoffs. Write {name},decimal=comma for numbers, "
                    "or put each pair in brackets, as in (3, 1)."
                )
        hint = f"Write {name},decimal=point or {name},decimal=comma to say which."
        known: dict[str, Exact] = {}

        def number(row: int, column: int) -> Exact:
            if (text := self.cells[row][column]) not in known:
                known[text] = self.sheet.number(row, column, hint)
            return known[text]

        return [[number(r, c) for c in self.columns] for r in self.rows], 0

    def _paired_payoffs(self) -> tuple[list[list[Exact]], Exact]:
        pairs = {(r, c): _pair(self.cells[r][c]) or (0, 0) for r in self.rows for c in self.columns}
        first = (self.rows[0], self.columns[0])
        for cell, pair in pairs.items():
            if sum(pair) != sum(pairs[first]):
                leaves = [(self.sheet.place(*each), pairs[each]) for each in (first, cell)]
                raise unequal_sums(self.sheet.name, *leaves)
        return [[pairs[r, c][0] for c in self.columns] for r in self.rows], sum(pairs[first])


def _pair(text: str) -> tuple[Exact, Exact] | None:
    """Both players' payoffs, from a cell such as `(1, -1)`."""
    values = _values(list(parts.groups())) if (parts := _PAIR.fullmatch(text)) else None
    return (values[0], values[1]) if values else None


def _values(texts: list[str]) -> list[Exact] | None:
    try:
        return [parse_number(text) for text in texts]
    except NumberError:
        return None


def _summarises(label: str, lines: list) -> bool:
    """Whether the last line is what its label says: the total, least or most of those before."""
    if len(lines) < 3 or not (word := _SUMMARY.fullmatch(label)):
        return False
    combine = {"min": min, "max": max}.get(word[3].lower(), sum)
    return all(combine(each[:-1]) == each[-1] for each in zip(*lines, strict=True))  # type: ignore[operator]
