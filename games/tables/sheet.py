"""A CSV, TSV or `.xlsx` file as a grid of text whose cells know their place."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

from ..errors import FormatError, NumberError, TooLargeError
from ..support.files import PathLike
from ..support.text import decode, read_bytes
from .numerals import AmbiguousNumberError, Exact, decimal_marks, is_number, parse_number
from .workbook import Limits, StoredNumber, column_letters, is_workbook, workbook_rows

DecimalMark = Literal["point", "comma"]
NumberedRows = Iterable[tuple[int, list[str]]]

MAX_CELLS = 20_000_000
_BYTES_PER_CELL = 40
_SMALL_FILE = 1_000_000
_SAMPLE_CHARACTERS = 20_000
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.I)
_MARKDOWN_RULE = re.compile(r":?-{2,}:?|")
_INVISIBLE = " \t\n\xa0\u2009\u202f\u3000\u200b\u200e\u200f\u2060\ufeff"


@dataclass(frozen=True, eq=False)
class Sheet:
    """Rows of equal length, trimmed, without the file's empty rows and columns."""

    name: str
    rows: list[list[str]]
    # Where each row and column stands in the file, from 1.
    row_numbers: list[int]
    column_numbers: list[int]
    # None in a workbook.
    delimiter: str | None
    decimal: DecimalMark | None = None

    def place(self, row: int, column: int | None = None) -> str:
        """Such as `m.csv, line 3, column 2` or `m.xlsx, cell B3`, for a position in `rows`."""
        line = self.row_numbers[row]
        if column is None:
            return f"{self.name}, {'line' if self.delimiter else 'row'} {line}"
        if self.delimiter:
            return f"{self.name}, line {line}, column {self.column_numbers[column]}"
        return f"{self.name}, cell {column_letters(self.column_numbers[column])}{line}"

    def number(self, row: int, column: int, hint: str = "Write it the way that is meant.") -> Exact:
        """A cell's exact value. `hint` says how to settle a number that has two readings."""
        if not (text := self.rows[row][column]):
            raise FormatError(f"{self.place(row, column)}: a number is missing")
        try:
            return self._value(text)
        except NumberError as error:
            advice = f". {hint}" if isinstance(error, AmbiguousNumberError) else ""
            if re.match(r"\d{4}-\d\d-\d\d|\d\d?[-. ]+[A-Z][a-z]{2}$|[A-Z][a-z]{2}-\d\d$", text):
                advice = ". A spreadsheet may have turned a fraction into a date: type =1/2."
            raise NumberError(f"{self.place(row, column)}: {error}{advice}") from None

    def _value(self, text: str) -> Exact:
        try:
            return parse_number(text, decimal="." if isinstance(text, StoredNumber) else "")
        except AmbiguousNumberError:
            decimal, thousands = self._marks
            return parse_number(text, decimal=decimal, thousands=thousands)

    @cached_property
    def _marks(self) -> tuple[str, str]:
        """Which marks are decimal, and which part thousands, in numbers such as `1,234`."""
        if self.decimal:
            shown = {"," if self.decimal == "comma" else "."}
        else:
            shown = decimal_marks({text for row in self.rows for text in row if type(text) is str})
        if len(shown) == 1:
            return (",", ".") if "," in shown else (".", ",")
        if shown or self.delimiter is None:
            return "", ""
        return ("," if self.delimiter == ";" else "."), ""


def read_sheet(
    path: PathLike,
    *,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    max_cells: int = MAX_CELLS,
    hint: str = "",
) -> Sheet:
    """Read a table. The content, not the extension, tells its format and its delimiter.

    `sheet` picks a workbook's sheet by name or number. `hint` says how to raise `max_cells`.
    """
    max_bytes = _SMALL_FILE + _BYTES_PER_CELL * max_cells
    data = read_bytes(path, max_bytes, hint)
    if not is_workbook(data):
        if sheet is not None:
            raise FormatError(f"{path} is not a workbook, so it has no sheets to choose from")
        return sheet_of_text(decode(data, str(path)), str(path), decimal, max_cells, hint)
    limits = Limits(2 * max_bytes, max_cells + _SMALL_FILE, hint)
    rows = workbook_rows(data, str(path), sheet, limits)
    return _trimmed(str(path), rows, None, decimal, max_cells, hint)


def sheet_of_text(
    text: str,
    name: str,
    decimal: DecimalMark | None = None,
    max_cells: int = MAX_CELLS,
    hint: str = "",
) -> Sheet:
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() - 1 :]
    else:
        delimiter = _delimiter(text[:_SAMPLE_CHARACTERS])
    if _rough_cell_count(text, delimiter) > max_cells + _SMALL_FILE:
        raise _too_many_cells(name, max_cells, hint)
    return _trimmed(name, _split(text, delimiter, name), delimiter, decimal, max_cells, hint)


def _rough_cell_count(text: str, delimiter: str) -> int:
    """Found without taking memory. Half the delimiters may stand for no cell, as in padding."""
    if delimiter != " ":
        return max(text.count(delimiter) // 2, text.count("\n"))
    starts = range(0, len(text), _SMALL_FILE)
    return max(sum(len(text[at : at + _SMALL_FILE].split()) for at in starts), text.count("\n"))


def _split(text: str, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        text = text.replace("\t", " ")
    try:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    except ValueError:
        raise FormatError(f"{name}, line 1: {delimiter!r} cannot part cells") from None
    line = 1
    try:
        for row in reader:
            if delimiter != "|" or not all(_MARKDOWN_RULE.fullmatch(c.strip()) for c in row):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise FormatError(f"{name}, line {line}: {error}. Is a quote left open?") from None
    if text.count('"') % 2 and row and "\n" in row[-1]:
        opened = text.count("\n", 0, text.rfind('"')) + 1
        raise FormatError(f"{name}, line {opened}: a quote is never closed")


def _delimiter(sample: str) -> str:
    """The delimiter that leaves most digits in cells that are numbers, and splits most rows.

    `csv.Sniffer` goes by counts of characters, and so takes decimal commas for delimiters.
    """
    scores = {}
    for delimiter in "\t;,| ":
        rows: list[list[str]] = []
        try:
            for _, row in islice(_split(sample, delimiter, ""), 200):
                rows += [cells] if len(cells := [c.strip() for c in row if c.strip()]) > 1 else []
        except FormatError:
            pass  # The sample may end inside a quote.
        cells = [cell for row in rows for cell in row]
        numbers = [cell for cell in cells if is_number(cell)]
        scores[delimiter] = (sum(c.isdigit() for cell in numbers for c in cell), len(rows))
    # Labels and titles hold spaces too, so spaces must do clearly better than any other mark.
    best = max("\t;,|", key=scores.__getitem__)
    if scores[" "][0] > scores[best][0] and (
        len(numbers) == len(cells) or 2 * scores[best][1] < scores[" "][1]
    ):
        return " "
    return best if scores[best][1] else next((mark for mark in ";\t" if mark in sample), ",")


def _trimmed(
    name: str,
    numbered: NumberedRows,
    delimiter: str | None,
    decimal: DecimalMark | None,
    max_cells: int,
    hint: str,
) -> Sheet:
    rows: list[list[str]] = []
    lines: list[int] = []
    shared: dict[str, str] = {}
    width = 0
    for line, raw in numbered:
        row = [
            shared.setdefault(cell, cell.strip(_INVISIBLE)) if type(cell) is str else cell
            for cell in raw
        ]
        while row and not row[-1]:
            row.pop()
        if row:
            rows.append(row)
            lines.append(line)
            width = max(width, len(row))
            if len(rows) * width > max_cells:
                raise _too_many_cells(name, max_cells, hint)
    if not rows:
        raise FormatError(f"{name} is empty")
    for row in rows:
        row += [""] * (width - len(row))
    used = [column for column in range(width) if any(row[column] for row in rows)]
    if len(used) < width:
        rows = [[row[column] for column in used] for row in rows]
    return Sheet(name, rows, lines, [column + 1 for column in used], delimiter, decimal)


def _too_many_cells(name: str, max_cells: int, hint: str) -> TooLargeError:
    return TooLargeError(f"{name} has more than the limit of {max_cells:,} cells. {hint}".strip())
