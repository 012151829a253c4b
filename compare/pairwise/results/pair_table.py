"""A cell for each ordered pair, square or listed: win rates, margins, counts or scores."""

import re
from fractions import Fraction
from functools import cache
from statistics import median_high

import numpy as np

from nashcheck.support.errors import FormatError
from nashcheck.support.tables.layout import Layout, heading
from nashcheck.support.tables.numerals import Exact
from nashcheck.support.tables.readings import Doubt, Ways

from .cells import (
    BLANK,
    GAMES,
    ORDERS,
    WORDS,
    as_kinds,
    bare,
    is_result,
    outcome_of,
    record_of,
    score_in,
)
from .contest import Contest, Names, Outcomes, Tally, check_size

Pair = tuple[int, int]
# Two names, and the row and the column of the first's result against the second.
Spots = list[tuple[str, str, int, int]]

_SEVERAL_GAMES = re.compile(r"[0½=][ 01½=]|1 [01]|.*[-=*\u00b7]")
# As shares of the whole: how far two rates may miss it, and how far two margins may miss 0.
_ROUNDING, _FLOAT_NOISE = Fraction(1, 100), Fraction(1, 10**6)
# What two percentages usually add to, with draws or with an edge for one seat.
_LEAST_PERCENT, _MOST_PERCENT = 75, 110
_AVERAGE: Ways = {"as measured from both seats": {"average": True}}
_AVERAGE_ROWS: Ways = {"with a pair's rows averaged": {"average": True}}


class PairTable:
    def __init__(self, table: Layout, first: list[str], spots: Spots, form: str) -> None:
        """The entries start with those in `first`, the side of a square table."""
        self.table, self.sheet, self.told, self.form = table, table.sheet, table.options, form
        self.corner = heading(table.title(table.labels or 0))
        self.names, every_spot = _numbered(table, first, spots)
        self.spots = {pair: own[0] for pair, own in every_spot.items()}
        self.texts = self._texts()
        # 10 and 11 are numbers, unless a cell such as 01 or 1= shows that they are two games.
        different = set(self.texts.values())
        self.has_games = any(_SEVERAL_GAMES.match(t) and GAMES.fullmatch(t) for t in different)
        numbers = self._numbers()
        self.diagonal = {a: parts[0] for (a, b), parts in numbers.items() if a == b}
        self.parts = {(a, b): parts for (a, b), parts in numbers.items() if a != b}
        if not self.parts:
            raise FormatError(f"{self.sheet.name} has names and no results")
        self.values = {pair: parts[0] for pair, parts in self.parts.items()}
        self.values |= {pair: self._mean(own) for pair, own in every_spot.items() if len(own) > 1}
        self.denominators = {value.denominator for value in self.values.values()}
        # For each pair that has both its cells, their sum.
        mirrored = ((a, b) for a, b in self.values if a < b and (b, a) in self.values)
        self.sums = {(a, b): self.values[a, b] + self.values[b, a] for a, b in mirrored}
        # Rates are shares of the whole, which no one cell can change.
        sums = [float(total) for total in (self.sums or self.values).values() if total]
        usual = median_high(sums or [1])
        self.whole = 1 if usual <= 1.5 else 10 if usual <= 12 else 100

    def _texts(self) -> dict[Pair, str]:
        """Where an entry meets itself, a word or a spreadsheet's error is as good as a blank."""
        texts, is_blank = {}, cache(BLANK.fullmatch)
        for (a, b), (row, column) in self.spots.items():
            cells = self.sheet.rows[row]
            text = cells[column] = bare(cells[column])
            if not is_blank(text) and (a != b or is_result(text)):
                texts[a, b] = text
        return texts

    def _numbers(self) -> dict[Pair, list[Exact]]:
        """A text is read once, at its first place."""
        known: dict[str, list[Exact]] = {}
        for pair, text in self.texts.items():
            if text not in known:
                known[text] = self._numbers_in(text) or [self.sheet.number(*self.spots[pair])]
        return {pair: known[text] for pair, text in self.texts.items()}

    def _mean(self, spots: list[Pair]) -> Fraction:
        return Fraction(sum(self.sheet.number(*spot) for spot in spots), len(spots))

    def _numbers_in(self, text: str) -> list[Exact] | None:
        if self.has_games and GAMES.fullmatch(text):
            return [text.count("1"), text.count("½") + text.count("="), text.count("0")]
        if outcome := WORDS.get(text.lower()):
            return [outcome[0] + Fraction(outcome[1], 2)]
        return score_in(text)

    def contest(self, kind: str | None = None) -> Contest:
        """`kind` is what a title says. An option says more."""
        said = kind = self.told.kind or kind
        size = len(next(iter(self.parts.values())))
        if odd := [pair for pair, parts in self.parts.items() if len(parts) != size]:
            raise self._fault(odd[0], "this cell is not of the same form as the first")
        if size == 1:
            kind = kind or self._kind_of_numbers()
        elif kind in (None, "rates") and (whole := self._whole_of_chart(kind)):
            kind, self.whole = "rates", whole
        else:
            return self._of_records(kind, size)
        self._check_diagonal(kind)
        if kind == "rates":
            return self._of_margins(kind, self._rates(bool(said)))
        if kind == "margins":
            return self._of_margins(kind, self._margins())
        for pair, wins in self.values.items():
            if wins < 0 or wins.denominator > 2 or kind != "counts":
                raise self._fault(pair, f"this cannot be read as {kind}")
        return self._counted(kind, {pair: (wins, 0, 0) for pair, wins in self.values.items()})

    def _whole_of_chart(self, kind: str | None) -> int | None:
        """A chart's cells, such as 6-4, are shares of 10 or 100. Halves or a 5-5 show that."""
        totals = {sum(parts) if len(parts) == 2 else 0 for parts in self.parts.values()}
        shown = kind or self.denominators != {1} or any(self.diagonal.values())
        return int(*totals) if shown and totals in ({10}, {100}) else None

    def _check_diagonal(self, kind: str) -> None:
        for entry, own in self.diagonal.items():
            even = not own or (kind == "rates" and 2 * own == self.whole)
            if not even and not self.told.average:
                cause = f"{self.names[entry]} cannot have this against itself, in a table of {kind}"
                raise Doubt(str(self._fault((entry, entry), cause)), _AVERAGE)

    def _kind_of_numbers(self) -> str:
        values, whole = self.values.values(), self.whole
        if any(value < 0 for value in values) or not any(values):
            return "margins"
        halved = {2 * own for own in self.diagonal.values()} == {whole}
        if halved or any("%" in text or text.isalpha() for text in set(self.texts.values())):
            return "rates"
        if self.corner in ("winner", "loser"):
            return "counts"
        sums = [total for total in self.sums.values() if total]
        if not sums:
            cause = "each pair is given once, so the numbers do not show what they are"
            raise self.table.doubt(cause, as_kinds("rates", "margins", "counts"))
        if all(abs(Fraction(total) - whole) <= whole * _ROUNDING for total in sums):
            # Whole numbers out of ten give the same margins as counts, if none is missing.
            complete = len(values) == 2 * len(self.sums) and self.denominators == {1}
            return "counts" if whole == 10 and complete else "rates"
        countable = max(self.denominators) <= 2 and all(total.denominator == 1 for total in sums)
        least = _LEAST_PERCENT if countable else 50
        near_100 = [total for total in sums if least < total <= _MOST_PERCENT]
        percentages = max(values) <= 100 and 3 * len(near_100) >= 2 * len(sums)
        if countable and not percentages:
            return "counts"
        if whole == 1 or (percentages and (self.told.average or not countable)):
            return "rates"
        cause = f"the pairs do not all add to {whole}, so the numbers do not show what they are"
        raise self.table.doubt(cause, as_kinds("rates", "counts"))

    def _rates(self, said: bool) -> dict[Pair, Fraction]:
        whole, values, rounding = self.whole, self.values, self.whole * _ROUNDING
        sums = {} if self.told.average else self.sums
        if odd := [pair for pair, value in values.items() if not 0 <= value <= whole]:
            raise self._fault(odd[0], f"a win rate here lies from 0 to {whole}")
        if over := [pair for pair, total in sums.items() if total > whole + rounding]:
            raise self._contradiction(over[0], f"add to more than {whole}", _AVERAGE)
        if short := [pair for pair, total in sums.items() if 0 < total < whole - rounding]:
            if not said and 2 * len(short) <= len(sums):
                ways: Ways = {"with the rest as draws": {"kind": "rates"}}
                raise self._contradiction(short[0], f"add to less than {whole}", ways)
            self.table.note(f"where two rates add to less than {whole}, the rest are draws.")
        margins = {}
        for (a, b), rate in values.items():
            # A missing cell has the rest of its mirror. Two zeros are a pair that never met.
            mirror = values.get((b, a), whole - rate)
            if rate or mirror:
                margins[a, b] = Fraction(rate - mirror, whole)
        return margins

    def _margins(self) -> dict[Pair, Fraction]:
        values = self.values
        noise = _FLOAT_NOISE * max(max(values.values()), -min(values.values()))
        for pair, total in self.sums.items():
            if not -noise <= total <= noise and not self.told.average:
                raise self._contradiction(pair, "are margins, and must add to 0", _AVERAGE)
        return {(a, b): Fraction(v - values.get((b, a), -v), 2) for (a, b), v in values.items()}

    def _of_records(self, kind: str | None, size: int) -> Contest:
        """Cells such as 6-4 are wins and losses, unless each is said to be one match's score."""
        at_home = {"home", "away"}.intersection(self.corner.split())
        if size == 2 and (kind == "matches" or (at_home and not kind)):
            outcomes = {pair: outcome_of(*score) for pair, score in self.parts.items()}
            return self._counted("matches", outcomes)
        if size == 3 and not self.has_games and kind not in ORDERS:
            kind = self._order_of_records()
        differing = self._differing(kind)
        if differing and not self.told.average:
            ways = _AVERAGE | as_kinds("matches") if size == 2 and not kind else _AVERAGE
            raise self._contradiction(differing[0], "tell different results", ways)
        # Where all cells mirror each other, two tell of the same games.
        once = (pair for pair in self.parts if differing or pair not in self.sums)
        return self._counted("counts", {pair: record_of(self.parts[pair], kind) for pair in once})

    def _order_of_records(self) -> str:
        """The mirrors show which of three counts are the draws."""
        fitting = [order for order in ORDERS if not self._differing(order)]
        if len(fitting) != 1:
            cause = self._fault(min(self.parts), "the draws may be second or last")
            raise Doubt(str(cause), as_kinds(*ORDERS))
        return fitting[0]

    def _differing(self, kind: str | None) -> list[Pair]:
        records = {pair: record_of(parts, kind) for pair, parts in self.parts.items()}
        return [(a, b) for a, b in self.sums if records[a, b] != records[b, a][::-1]]

    def _counted(self, kind: str, records: dict[Pair, Outcomes]) -> Contest:
        tally = Tally(self.sheet.name, self.names)
        for (a, b), outcomes in records.items():
            tally.add(self.names[a], self.names[b], outcomes, self.sheet.name)
        return tally.contest(self._summary, kind)

    def _of_margins(self, kind: str, margins: dict[Pair, Fraction]) -> Contest:
        grid = [[Fraction(0)] * len(self.names) for _ in self.names]
        met = np.zeros((len(grid), len(grid)), dtype=bool)
        for (a, b), margin in margins.items():
            grid[a][b], grid[b][a] = margin, -margin
            met[a, b] = met[b, a] = True
        chances = all(abs(margin) <= 1 for margin in {*margins.values()})
        what = f"win rates out of {self.whole}" if kind == "rates" else kind
        notes = self._summary(f"{what} among {len(grid)} entries")
        return Contest(self.sheet.name, kind, self.names, grid, met, chances, None, notes)

    def _summary(self, what: str) -> tuple[str, ...]:
        return self.table.summary(f"{what}, {self.form}{', averaged' if self.told.average else ''}")

    def _fault(self, pair: Pair, text: str) -> FormatError:
        return self.sheet.fault(text, *self.spots[pair])

    def _contradiction(self, pair: Pair, fault: str, ways: Ways) -> Doubt:
        (a, b), sheet = (self.names[entry] for entry in pair), self.sheet
        spots = (self.spots[each] for each in (pair, pair[::-1]))
        first, second = (f"{sheet.rows[r][c]} ({sheet.place(r, c)})" for r, c in spots)
        both = f"{a} against {b} is {first} and {b} against {a} is {second}, which {fault}"
        return Doubt(f"the table contradicts itself: {both}", ways)


def _numbered(
    table: Layout, first: list[str], spots: Spots
) -> tuple[list[str], dict[Pair, list[Pair]]]:
    """The entries, and for each pair of their numbers the row and the column of each cell."""
    sheet = table.sheet
    names, place = Names(sheet.name), cache(sheet.place)
    for name, row in zip(first, table.rows, strict=False):
        names.position(name, place(row))
    cells: dict[Pair, list[Pair]] = {}
    for a, b, row, column in spots:
        pair = names.position(a, place(row)), names.position(b, place(row))
        if pair in cells and (first or not table.options.average):
            cause = f"{a} against {b} is repeated from {sheet.place(*cells[pair][0])}"
            fault = sheet.fault(cause, row, column)
            raise fault if first else Doubt(str(fault), _AVERAGE_ROWS)
        cells.setdefault(pair, []).append((row, column))
    check_size(sheet.name, len(names.listed))
    table.notes += names.notes
    return names.listed, cells
