"""Where a sheet's table is, among titles, legends, comments and footnotes.

The fullest rows are the table's records. Whatever stands between two records, or looks like a
damaged one, is of the table too: its reader must use it or refuse it.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import islice, pairwise

from ..errors import FormatError, NumberError, PolicyError
from .layout import CellTest, Layout, all_differ, counts_up
from .readings import Doubt, Hint, Result, Ways
from .sheet import Sheet

HeaderTest = Callable[[Sheet, int], object]

_COMMENT = re.compile(r"# (?!\d+$)|//|```")
_UNIT = re.compile(r"-?|%|\([^0-9]*\)|\[[^0-9]*\]")
_OTHERWISE_DELIMITED = re.compile(r"(-?[\d.]++[,;\s]++)+-?[\d.]+")
_REMARK = re.compile(r":( |$)")  # as in `Source: our club`
_SAMPLE, _MOST_NOTED = 100, 20


def read_found(
    sheet: Sheet, is_value: CellTest, is_header: HeaderTest, reader: Callable[[Layout], Result]
) -> Result:
    """What `reader` makes of the table. If it refuses one in several parts, each is offered.

    `is_value` knows a cell of data, and `is_header` a row of the reader's own titles.
    """
    finder = _Finder(sheet, is_value, is_header)
    layout = finder.layout()
    lines = list(layout.lines)
    try:
        return reader(layout)
    except Doubt as doubt:
        if not doubt.every_row_fits:
            doubt.ways = doubt.ways | finder.parts(lines)
        raise
    except (FormatError, NumberError, PolicyError) as error:
        raise Hint(str(error), finder.parts(lines)) from error


def is_comment(sheet: Sheet, row: int) -> bool:
    cells = sheet.rows[row]
    return bool(_COMMENT.match(" ".join(cells[:2]) if sheet.delimiter == " " else cells[0]))


class _Finder:
    def __init__(self, sheet: Sheet, is_value: CellTest, is_header: HeaderTest) -> None:
        self.sheet, self.cells = sheet, sheet.rows
        self.is_value, self.is_header = cache(is_value), is_header
        # `# Name Points` may be a header.
        self.rows = [
            row
            for row in range(len(self.cells))
            if not is_comment(sheet, row) or (self.cells[row][0] == "#" and is_header(sheet, row))
        ]
        if not self.rows:
            raise FormatError(f"{sheet.name} holds only comments")
        self.known_header = self._known_header()
        self.records = self._fullest_rows()
        self.width = max(len(self._filled(row)) for row in self.records)
        self.words = self._words(self.records)
        self.spacing = min((b - a for a, b in pairwise(sheet.row_numbers[:_SAMPLE])), default=1)
        self.rows_are_told = sheet.options.corners[1] is not None

    def layout(self) -> Layout:
        header = self.known_header
        if header is None:
            header = next(filter(self._has_titles, self._rows_above()), None)
        first = self._first_row() if header is None else header + 1
        last = self._last_row()
        layout = Layout(self.sheet, header, [row for row in self.rows if first <= row <= last], [])
        if (
            header is not None
            and len(layout.rows) > 1
            and self._is_subtitle(layout.rows[0], header)
        ):
            del layout.rows[0]
        lines = layout.lines
        every_column = range(len(self.sheet.column_numbers))
        layout.columns = [c for c in every_column if any(self.cells[row][c] for row in lines)]
        self._note_the_rest(layout)
        self._doubt_stray_end(layout)
        if self._lacks_corner(layout):
            titles = self.cells[lines[0]]
            titles.insert(layout.columns[0], titles.pop(layout.columns[-1]))
        if header is None and self._has_empty_corner(layout.rows):
            layout.header = layout.rows.pop(0)
        return layout

    def parts(self, lines: list[int]) -> Ways:
        """The blocks between gaps and lines of text, unless they make one table."""
        if self.rows_are_told or self.sheet.options.labels:
            return {}
        blocks = [[lines[0]]]
        for above, row in pairwise(lines):
            alike = self._values(row) and self._is_lone(row) == self._is_lone(above)
            if self._values(above) and not (alike and self._touches(above, row)):
                blocks.append([])
            blocks[-1].append(row)
        widths = {len(self._filled(block[-1])) for block in blocks}
        if len(widths) == 1 and all(self._values(block[0]) for block in blocks[1:]):
            return {}
        ways: Ways = {}
        for block in blocks:
            rows = [row for row in block if not self._is_lone(row)]
            if len(rows) > 1:
                first, last = (self.sheet.row_numbers[row] for row in (rows[0], rows[-1]))
                cells = self.sheet.span(rows[0], rows[-1])
                ways[f"from lines {first} to {last} alone"] = {"cells": cells}
        return ways

    def _known_header(self) -> int | None:
        """The first row above the numbers whose titles the reader knows, or the user chose."""
        chosen = {name.casefold() for name in self.sheet.options.wanted_columns}
        for row in self.rows[:_SAMPLE]:
            named = any(c.casefold() in chosen and not c.isdigit() for c in self.cells[row])
            if named or self.is_header(self.sheet, row):
                return row
            if self._values(row) > 1:
                break
        return None

    def _fullest_rows(self) -> list[int]:
        """From both ends of the sheet: those with several values, or else of the usual shape."""
        below = [row for row in self.rows if self.known_header is None or row > self.known_header]
        sample = sorted({*below[:_SAMPLE], *below[-_SAMPLE:]}) or self.rows[-1:]
        if several := [row for row in sample if self._values(row) > 1]:
            return several
        rows = [row for row in sample if not self._is_prose(row)]
        if len(rows) < 2 and not any(map(self._values, rows)):
            rows = sample
        shapes = {row: (self._values(row), len(self._filled(row))) for row in rows}
        counts = Counter(shapes.values())
        usual = max(counts, key=lambda shape: (counts[shape] * shape[1], shape))
        return [row for row in rows if shapes[row] == usual]

    def _rows_above(self) -> list[int]:
        """From the first record upwards."""
        return [row for row in reversed(self.rows[:_SAMPLE]) if row < self.records[0]]

    def _first_row(self) -> int:
        first = self.records[0]
        for row in self._rows_above():
            wide_or_valued = self._values(row) or len(self._filled(row)) == self.width > 1
            if self._is_record(row) or (wide_or_valued and self._touches(row, first)):
                first = row
        return first

    def _last_row(self) -> int:
        last = self.records[-1]
        for row in self.rows[self.rows.index(last) + 1 :]:
            if self._is_record(row) or self._continues(last, row):
                last = row
        return last

    def _is_record(self, row: int) -> bool:
        """Wherever it stands: it starts with a value, has a word of the records, or their shape."""
        first = self._filled(row)[0]
        if self.is_value(first) or _OTHERWISE_DELIMITED.fullmatch(first):
            return True
        if not self.words.isdisjoint(self.cells[row]):
            return True
        if self._is_lone(row):  # The last row of a triangle has only its label.
            return self.known_header is not None and first in self.cells[self.known_header]
        alike = bool(self._values(row)) == bool(self._values(self.records[0]))
        below_numbers = len(self.records) == 1 and row > self.records[0]  # which may be a header
        as_wide = len(self._filled(row)) == self.width
        return as_wide and (alike or below_numbers) and not self._is_prose(row)

    def _is_prose(self, row: int) -> bool:
        first = self._filled(row)[0]
        return not self.is_value(first) and (self._is_lone(row) or bool(_REMARK.search(first)))

    def _continues(self, last: int, row: int) -> bool:
        """Whether a row just below the table may be a record that is damaged or cut short."""
        first = self._filled(row)[0]
        if not self._touches(last, row) or _REMARK.search(first):
            return False
        if self._values(row) or len(self._filled(row)) == self.width > 1:
            return True
        # A name alone may be a die with no faces, or a short ballot. A footnote has more words.
        names_lead = not self.is_value(self._filled(last)[0])
        return self._is_lone(row) and names_lead and self.spacing == 1 and first.count(" ") < 2

    def _has_titles(self, row: int) -> bool:
        """Whether a row of unknown words has a title for the records' values."""
        titles, count = self.cells[row], len(self._filled(row))
        columns = list(zip(*(self.cells[record] for record in self.records), strict=True))
        valued = [at for at, cells in enumerate(columns) if any(map(self.is_value, cells))]
        if not valued or self._values(row) or self._is_units(row):
            return False
        numbers_are_titles = self._has_empty_corner(self.records)
        # A sentence has commas and spaces too, but seldom ends where the records do.
        sentence = self.sheet.delimiter == " " or any(" " in title for title in titles)
        starts_short = titles[0] and count < self.width - 1
        if titles[valued[-1]] and 2 * count > len(valued) and not starts_short:
            runs_on = any(title and not any(columns[at]) for at, title in enumerate(titles))
            if sentence and runs_on and titles[0]:
                return False
            return not numbers_are_titles or self._touches(row, self.records[0])
        # Else the corner is left out, and the first column is labels.
        labelled = len(valued) < self.width or counts_up(columns[valued[0]])
        fits = labelled and count == self.width - 1 > 1
        near = not sentence or self._touches(row, self.records[0])
        return fits and near and not numbers_are_titles

    def _is_subtitle(self, row: int, header: int) -> bool:
        """Below the header may stand units, or the name that pandas gives the labels."""
        if self._values(row) or self._filled(row)[0] in self.cells[header]:
            return False
        return self._is_units(row) or (self._is_lone(row) and self._values(self.records[0]) > 1)

    def _is_units(self, row: int) -> bool:
        """Such as `(kg)`, `%` or `-`."""
        first, *rest = self.cells[row]
        shown = _UNIT.fullmatch(first) or any(cell not in ("", "-") for cell in rest)
        return bool(shown) and all(map(_UNIT.fullmatch, rest))

    def _lacks_corner(self, layout: Layout) -> bool:
        """R, pandas and aligned text leave out the corner, so the titles start a column early."""
        top, *rows = layout.lines
        *titles, last = layout.row(top)
        if last or not rows or not titles or not all(titles):
            return False
        side = [self.cells[row][layout.columns[0]] for row in rows]
        printed_index = counts_up(side) and self.sheet.delimiter in (" ", "\t")
        if top == self.known_header:
            return printed_index or titles[0] in side
        if self._values(top):
            return printed_index and len(titles) > 1 and counts_up(titles)
        ends = (self.cells[row][layout.columns[-1]] for row in rows)
        return top == layout.header and any(map(self.is_value, ends))

    def _has_empty_corner(self, rows: list[int]) -> bool:
        """Whether the first row has nothing over the next one's label, and so is a header."""
        if len(rows) < 2:
            return False
        titles = self._filled(rows[0])
        corner = self.cells[rows[0]].index(titles[0]) - 1
        return corner >= 0 and bool(self.cells[rows[1]][corner]) and all_differ(titles)

    def _note_the_rest(self, layout: Layout) -> None:
        lines = layout.lines
        for row in sorted(set(range(len(self.cells))).difference(lines))[-_MOST_NOTED:]:
            shares_word = not self._is_lone(row) and not self.words.isdisjoint(self.cells[row])
            if shares_word and row < lines[0] and row in self.rows:
                cause = f"{self.sheet.place(row)}: this is like a record, but is above the header"
                below: Ways = {
                    "from the header on": {"cells": self.sheet.span(lines[0], lines[-1])}
                }
                raise Hint(cause, self.parts([r for r in self.rows if r >= row]) or below)
            if self._values(row) or not is_comment(self.sheet, row):
                layout.drop_row(row, "is not in the table")

    def _doubt_stray_end(self, layout: Layout) -> None:
        """A footnote can have the shape of a record, but its words are its own."""
        *above, last = layout.lines
        if len(layout.rows) < 3 or self.rows_are_told or self._values(last) > 1:
            return
        may_be_phrase = self.sheet.delimiter == " " and not self._values(last)
        if self._touches(above[-1], last) and not may_be_phrase:
            return
        own_words = self._words([last])
        if own_words and own_words.isdisjoint(self._words(above)):
            ways: Ways = {
                "with it": {"cells": self.sheet.span(above[0], last)},
                "without it": {"cells": self.sheet.span(above[0], above[-1])},
            }
            raise layout.doubt("this line may be a footnote", ways, last)

    def _filled(self, row: int) -> list[str]:
        return list(filter(None, self.cells[row]))

    def _is_lone(self, row: int) -> bool:
        return len(self._filled(row)) == 1

    def _values(self, row: int) -> int:
        """Counted up to 2."""
        values = filter(self.is_value, filter(None, self.cells[row]))
        return len(list(islice(values, 2)))

    def _words(self, rows: list[int]) -> set[str]:
        texts = {text for row in rows for text in self.cells[row][:_MOST_NOTED]}
        return {text for text in texts if re.match(r"[^\W\d]", text) and not self.is_value(text)}

    def _touches(self, upper: int, lower: int) -> bool:
        """Whether no unusual gap parts two rows."""
        numbers = self.sheet.row_numbers
        return self.rows_are_told or numbers[lower] - numbers[upper] <= self.spacing
