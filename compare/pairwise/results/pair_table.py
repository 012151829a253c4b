"""A cell for each ordered pair, square or listed: win rates, margins, counts or scores."""

import re
from fractions import Fraction
from functools import cache

import numpy as np

from nashcheck.games.errors import FormatError
from nashcheck.games.tables.layout import Layout
from nashcheck.games.tables.numerals import Exact

from .contest import Contest, Kind, Record, check_size, contest_of_records
from .roles import BLANK, GAMES, score_in

Pair = tuple[int, int]
# For two entries, the row and the column of the first's result against the second.
Spots = dict[Pair, Pair]

_POINTS: dict[str, Exact] = {"1": 1, "w": 1, "0": 0, "l": 0} | dict.fromkeys("½=dt", Fraction(1, 2))
_TWO_GAMES = re.compile("[0½=].|. ")
_FLOAT_NOISE = Fraction(1, 10**6)
_BOTH_SEATS = "If they were measured from both seats, say --average."


class PairTable:
    def __init__(self, layout: Layout, names: list[str], spots: Spots, form: str) -> None:
        self.layout, self.sheet = layout, layout.sheet
        self.names, self.spots, self.form = names, spots, form
        check_size(self.sheet.name, len(names))
        numbers = self._read()
        self.diagonal = {a: cell[0] for (a, b), cell in numbers.items() if a == b}
        self.values = {(a, b): cell[0] for (a, b), cell in numbers.items() if a != b}
        if not self.values:
            raise FormatError(f"{self.sheet.name} has names and no results")
        # The second number of a cell such as 3-1.
        self.lost = {pair: numbers[pair][1] for pair in self.values if len(numbers[pair]) > 1}
        # The pairs whose mirror cell does not give that number as its first.
        differing = (p for p, n in self.lost.items() if self.values.get(p[::-1], n) != n)
        self.differing = sorted({min(pair, pair[::-1]) for pair in differing})
        # For each pair that has both its cells, their sum.
        mirrored = ((a, b) for a, b in self.values if a < b and (b, a) in self.values)
        self.sums = {(a, b): self.values[a, b] + self.values[b, a] for a, b in mirrored}
        self.largest = max(max(n, -n) for n in {*self.values.values(), *self.lost.values()})
        self.denominators = {value.denominator for value in self.values.values()}
        # Rates are shares of this.
        tens = 2 * sum(8 <= total <= 12 for total in self.sums.values()) >= len(self.sums)
        self.whole = 1 if self.largest <= 2 else 10 if tens and self.largest <= 10 else 100

    def _read(self) -> dict[Pair, list[Exact]]:
        """The one or two numbers of each cell that is not blank. Each text is read only once."""
        cells, is_blank = self.sheet.rows, cache(BLANK.fullmatch)
        texts = {p: cells[r][c] for p, (r, c) in self.spots.items() if not is_blank(cells[r][c])}
        first_spot: dict[str, Pair] = {}
        for pair, text in texts.items():
            first_spot.setdefault(text, self.spots[pair])
        # 10 and 11 are numbers, unless a cell such as 01 or 1 ½ shows that they are two games.
        games = all(map(GAMES.fullmatch, first_spot)) and any(map(_TWO_GAMES.match, first_spot))
        # A fault names the first cell that cannot be read.
        read = {text: self._numbers(text, spot, games) for text, spot in first_spot.items()}
        return {pair: read[text] for pair, text in texts.items()}

    def _numbers(self, text: str, spot: Pair, games: bool) -> list[Exact]:
        if GAMES.fullmatch(text) and (text.isalpha() or (text == "=" and not games)):
            return [_POINTS[text[0].lower()]]
        if games:
            points = [_POINTS[game] for game in text.replace(" ", "")]
            return [sum(points), len(points) - sum(points)]
        return score_in(text) or [self.sheet.number(*spot)]

    def contest(self, told: Kind | None, average: bool) -> Contest:
        name, names = self.sheet.name, self.names
        told = "matches" if told in ("points", "winners") else told
        kind = told or (self._kind_of_scores() if self.lost else self._kind_of_numbers(average))
        for a, value in self.diagonal.items():
            if value and (kind != "rates" or 2 * value != self.whole) and not average:
                fault = f"{names[a]} cannot have this against itself, in a table of {kind}."
                raise self._fault((a, a), f"{fault} Give --kind. {_BOTH_SEATS}")
        what = {"rates": f"win rates out of {self.whole}", "counts": "wins"}.get(kind, kind)
        what += f" among {len(names)} entries, {self.form}{', averaged' * average}"
        if kind in ("counts", "matches"):
            records = self._counts(average) if kind == "counts" else self._matches()
            return contest_of_records(name, kind, names, records, self.layout.summary(what))
        margins = self._margins(average) if kind == "margins" else self._rates(average, bool(told))
        grid = [[Fraction(0)] * len(names) for _ in names]
        met = np.zeros((len(names), len(names)), dtype=bool)
        for (a, b), margin in margins.items():
            grid[a][b], grid[b][a] = margin, -margin
            met[a, b] = met[b, a] = True
        chances = kind == "rates" or self.largest <= 1
        return Contest(name, kind, names, grid, met, chances, None, self.layout.summary(what))

    def _kind_of_scores(self) -> Kind:
        """Cells such as 6-4 are a chart out of ten, a record of wins, or one match at home."""
        totals = {self.values[pair] + lost for pair, lost in self.lost.items()}
        if totals == {self.whole} != {1}:
            return "rates" if self.denominators != {1} or any(self.diagonal.values()) else "counts"
        goals = self.largest < 10 and (len(totals) > 1 or totals == {1})
        at_home = re.search("home|away", self.layout.title(self.layout.labels or 0), re.I)
        most = goals and 2 * len(self.differing) > max(2, len(self.sums))
        if not most and not (at_home and self.differing):
            return "counts"
        other = "If they are wins and losses from both seats, say --kind counts --average."
        self.layout.note(f"each cell is read as one match's score, with the row at home. {other}")
        return "matches"

    def _kind_of_numbers(self, average: bool) -> Kind:
        near, whole = Fraction(self.whole, 5 if average else 50), self.whole
        adding_up = sum(-near <= total - whole <= near for total in self.sums.values())
        halves = 2 * sum(2 * own == whole for own in self.diagonal.values()) > len(self.diagonal)
        # Whole numbers up to ten are more often counts, which give the same margins.
        small = self.largest == 2 or (whole == 10 and self.denominators == {1} and not average)
        if halves or (adding_up and 2 * adding_up >= len(self.sums) and not small):
            return "rates"
        if min(self.values.values()) < 0 or not self.largest:
            return "margins"
        if self.sums:
            return "counts" if max(self.denominators) <= (2 if self.largest > 1 else 1) else "rates"
        doubt = "each pair is given once, so these may be --kind rates or --kind margins."
        if self.largest > 1 or self.diagonal:
            raise self._fault(next(iter(self.values)), doubt)
        self.layout.note(f"{doubt} They are read as rates.")
        return "rates"

    def _rates(self, average: bool, draws: bool) -> dict[Pair, Fraction]:
        whole, values, sums = self.whole, self.values, {} if average else self.sums
        # How far rounding can take the sum of two cells from what it should be.
        scales = (10**places for places in range({1: 2, 10: 1, 100: 0}[whole], 6))
        fitting = (s for s in scales if all(s % d == 0 for d in self.denominators))
        rounding = next((Fraction(1, scale) for scale in fitting), _FLOAT_NOISE * whole)
        for pair, value in values.items():
            if not 0 <= value <= whole or value + self.lost.get(pair, whole - value) != whole:
                raise self._fault(pair, f"a win rate lies from 0 to {whole}. Else give --kind.")
        if over := [pair for pair, total in sums.items() if total > whole + rounding]:
            raise self._contradiction(over[0], f"add to more than {whole}.")
        if short := [pair for pair, total in sums.items() if 0 < total < whole - rounding]:
            if not draws and 2 * len(short) <= len(sums):
                fault = f"add to less than {whole}. If the rest are draws, say --kind rates."
                raise self._contradiction(short[0], fault)
            self.layout.note(f"where two rates add to less than {whole}, the rest are draws.")
        # A missing cell has the rest of its mirror. Two zeros are a pair that never met.
        mirrors = {pair: values.get(pair[::-1], whole - value) for pair, value in values.items()}
        return {p: Fraction(v - mirrors[p], whole) for p, v in values.items() if v or mirrors[p]}

    def _margins(self, average: bool) -> dict[Pair, Fraction]:
        leads = {pair: value - self.lost.get(pair, 0) for pair, value in self.values.items()}
        for a, b in () if average else self.sums:
            if abs(Fraction(leads[a, b] + leads[b, a])) > _FLOAT_NOISE * self.largest:
                raise self._contradiction((a, b), "are margins, and must add to 0.")
        return {(a, b): Fraction(v - leads.get((b, a), -v), 2) for (a, b), v in leads.items()}

    def _counts(self, average: bool) -> list[Record]:
        if odd := [pair for pair, wins in self.values.items() if wins < 0 or wins.denominator > 2]:
            raise self._fault(odd[0], "this is no count of wins. For other numbers, give --kind.")
        if self.differing and not average:
            fault = "tell different results. If each is one match's score, say --kind matches."
            raise self._contradiction(self.differing[0], fault)
        lost = {p: n for p, n in self.lost.items() if self.differing or p[::-1] not in self.values}
        return [(*pair, won, 0, lost.get(pair, 0)) for pair, won in self.values.items()]

    def _matches(self) -> list[Record]:
        """Each cell is one match. Where all cells mirror each other, two tell of the same one."""
        if bare := self.values.keys() - self.lost.keys():
            raise self._fault(min(bare), "a match needs a score, such as 2-1. Else give --kind.")
        played = [pair for pair in self.lost if self.differing or pair not in self.sums]
        leads = {pair: self.values[pair] - self.lost[pair] for pair in played}
        return [(*pair, lead > 0, lead == 0, lead < 0) for pair, lead in leads.items()]

    def _fault(self, pair: Pair, text: str) -> FormatError:
        return self.sheet.fault(text, *self.spots[pair])

    def _contradiction(self, pair: Pair, fault: str) -> FormatError:
        (a, b), sheet = (self.names[entry] for entry in pair), self.sheet
        spots = (self.spots[each] for each in (pair, pair[::-1]))
        first, second = (f"{sheet.rows[r][c]} ({sheet.place(r, c)})" for r, c in spots)
        both = f"{a} against {b} is {first} and {b} against {a} is {second}, which {fault}"
        return FormatError(f"the table contradicts itself: {both} {_BOTH_SEATS}")
