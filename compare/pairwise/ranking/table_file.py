"""A square table of win rates, margins or counts of wins."""

from fractions import Fraction

import numpy as np

from nashcheck.games.errors import FormatError, InputError
from nashcheck.games.support.numbers import number_text
from nashcheck.games.tables.numerals import Exact
from nashcheck.games.tables.sheet import Sheet

from .cell_numbers import number_at
from .contest import Contest, Kind, check_size, contest_of_counts
from .table_layout import BLANK, RECORD, RESULT_WORDS, Pair, TablePlace, find_table

_FLOAT_NOISE = Fraction(1, 10**6)


def read_square(sheet: Sheet, rows: list[int], kind: Kind | None) -> Contest | None:
    """None where the sheet holds no square table."""
    table = find_table(sheet, rows, forced=kind is not None)
    return read_table(sheet, table, kind) if table else None


def read_table(sheet: Sheet, table: TablePlace, kind: Kind | None) -> Contest:
    check_size(sheet.name, len(table.names))
    return _Table(sheet, table).contest(kind)


class _Table:
    def __init__(self, sheet: Sheet, table: TablePlace) -> None:
        self.sheet, self.table, self.notes = sheet, table, list(table.notes)
        self.values: dict[Pair, Exact] = {}
        self.records: dict[Pair, int] = {}
        known: dict[str, Exact] = {}
        for (a, b), (r, c) in table.spots.items():
            if (text := sheet.rows[r][c]) in known:
                self.values[a, b] = known[text]
            elif record := RECORD.fullmatch(text):
                self.values[a, b], self.records[b, a] = int(record[1]), int(record[2])
            elif text.lower() in RESULT_WORDS:
                self.values[a, b] = RESULT_WORDS[text.lower()]
            elif not BLANK.fullmatch(text):
                self.values[a, b] = known[text] = number_at(sheet, r, c)
        size = len(table.names)
        self.diagonal = {a: self.values.pop((a, a)) for a in range(size) if (a, a) in self.values}
        self.sums = {
            (a, b): value + self.values[b, a]
            for (a, b), value in self.values.items()
            if a < b and (b, a) in self.values
        }
        self.largest: Exact = max((max(v, -v) for v in self.values.values()), default=0)
        # Rates are shares of this.
        self.whole = 100 if self.largest > 2 else 1

    def contest(self, kind: Kind | None) -> Contest:
        if not self.values:
            raise FormatError(f"{self.sheet.name} has names and no results")
        chosen = kind or self._guessed_kind()
        for a, value in self.diagonal.items():
            if value != 0 and (chosen != "rates" or 2 * value != self.whole):
                raise InputError(
                    f"{self._place((a, a))}: {self.table.names[a]} cannot have "
                    f"{number_text(value)} against itself in a table of {chosen}"
                )
        if chosen == "counts":
            return self._counts()
        margins = self._margins() if chosen == "margins" else self._rates(draws=kind is not None)
        size = len(self.table.names)
        grid, met = [[Fraction(0)] * size for _ in range(size)], np.zeros((size, size), dtype=bool)
        for (a, b), margin in margins.items():
            grid[a][b], grid[b][a], met[a, b], met[b, a] = margin, -margin, True, True
        chances = chosen == "rates" or self.largest <= 1
        names, notes = self.table.names, tuple(self.notes)
        return Contest(self.sheet.name, chosen, names, grid, met, chances, None, notes)

    def _guessed_kind(self) -> Kind:
        if self.records:
            return "counts"
        negative = sum(value < 0 for value in self.values.values())
        near = Fraction(self.whole, 50)
        adding_up = sum(-near <= total - self.whole <= near for total in self.sums.values())
        halves = 2 * sum(2 * v == self.whole for v in self.diagonal.values()) > len(self.diagonal)
        if halves or (adding_up and 2 * adding_up >= len(self.sums) and self.largest != 2):
            return "rates"
        if negative or not self.largest:
            return "margins"
        if self.sums:
            whole_numbers = all(isinstance(value, int) for value in self.values.values())
            halved = all((2 * value).denominator == 1 for value in self.values.values())
            return "counts" if whole_numbers or (halved and self.largest > 1) else "rates"
        if self.largest <= 1 and not self.diagonal:
            self.notes.append("Each pair is given once, and is read as a win rate: see --kind.")
            return "rates"
        raise FormatError(
            f"{self._place(next(iter(self.values)))}: each pair is given only once, so these may "
            "be win rates or margins. Say which with --kind rates or --kind margins."
        )

    def _rounding(self) -> Fraction:
        """How far rounding can take the sum of two cells from what it should be."""
        for places in range(2 if self.whole == 1 else 0, 6):
            if all(10**places % value.denominator == 0 for value in self.values.values()):
                return Fraction(1, 10**places)
        return _FLOAT_NOISE * self.whole

    def _rates(self, draws: bool) -> dict[Pair, Fraction]:
        whole, rounding = self.whole, self._rounding()
        for pair, value in self.values.items():
            if not 0 <= value <= whole:
                raise InputError(
                    f"{self._place(pair)}: a win rate lies from 0 to {whole}, "
                    f"and this is {number_text(value)}"
                )
        for pair, total in self.sums.items():
            if total > whole + rounding:
                raise self._contradiction(pair, f"add to more than {whole}")
        if short := [pair for pair, total in self.sums.items() if 0 < total < whole - rounding]:
            if not draws and 2 * len(short) <= len(self.sums):
                raise self._contradiction(
                    short[0],
                    f"add to less than {whole}",
                    " If the rest are draws, say --kind rates.",
                )
            self.notes.append(f"Where two rates add to less than {whole}, the rest are draws.")
        return {
            (a, b): Fraction(value - self.values.get((b, a), whole - value), whole)
            for (a, b), value in self.values.items()
            if self.sums.get((min(a, b), max(a, b))) != 0
        }

    def _margins(self) -> dict[Pair, Fraction]:
        for pair, total in self.sums.items():
            if max(total, -total) > _FLOAT_NOISE * self.largest:
                raise self._contradiction(pair, "are margins, and must add to 0")
        return {
            (a, b): Fraction(value - self.values.get((b, a), -value), 2)
            for (a, b), value in self.values.items()
        }

    def _counts(self) -> Contest:
        for pair, value in self.values.items():
            if value < 0 or (2 * value).denominator != 1:
                raise InputError(f"{self._place(pair)}: {number_text(value)} is no count of wins")
            if self.records.get(pair, value) != value:
                raise self._contradiction(pair, "tell different results")
        wins = {p: n for p, n in self.records.items() if p[0] != p[1]} | self.values
        notes = [*self.notes, "Each cell is read as the row's wins over the column: see --kind."]
        return contest_of_counts(self.sheet.name, "counts", self.table.names, wins, {}, notes)

    def _place(self, pair: Pair) -> str:
        return self.sheet.place(*self.table.spots[pair])

    def _contradiction(self, pair: Pair, fault: str, advice: str = "") -> InputError:
        names, spots = self.table.names, self.table.spots
        first, second = (
            f"{names[a]} against {names[b]} is {self.sheet.rows[r][c]} ({self._place((a, b))})"
            for a, b in (pair, pair[::-1])
            for r, c in [spots[a, b]]
        )
        return InputError(
            f"the table contradicts itself: {first} and {second}, which {fault}.{advice}"
        )
