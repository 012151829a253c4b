"""Entries compared in pairs, whatever form the results came in."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np

from nashcheck.support.errors import FormatError, InputError, TooLargeError
from nashcheck.support.tables.numerals import Exact

from ..cycles import Margins

# Those of the second line say more of matches, of ballots and of counts.
Kind = Literal[
    "rates", "margins", "counts", "matches", "ballots",
    "points", "winners", "scores", "orders", "wins-draws-losses", "wins-losses-draws",
]  # fmt: skip
VOTES = ("ballots", "scores", "orders")
# From first choice to last. The entries of one group are ranked equal.
Ballot = tuple[tuple[str, ...], ...]
# Each with its place in the file, and its number or its share of the voters.
Ballots = list[tuple[str, Ballot, Exact]]
# The first of two entries' wins, draws and losses.
Outcomes = tuple[Exact, ...]
# From words for what was read, the reader's notes and last its line on that.
Summary = Callable[[str], tuple[str, ...]]

MAX_ENTRIES = 500
MAX_COUNT = 10**12
# Different ballots times pairs of entries.
_MOST_BALLOT_WORK = 2e9
SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
# Such an error, a placeholder, a terminal's colours, or the separator of some other format.
_NO_NAME = re.compile(rf"{SPREADSHEET_ERROR.pattern}|[-?*]*|overvote|.*\x1b.*|.* [/|;,]")


@dataclass(frozen=True, eq=False)
class Counted:
    """Results that can be drawn again, with replacement."""

    unit: str
    total: int
    # How often each different result was seen, and the margins that each row of such counts gives.
    counts: np.ndarray
    margins: Callable[[np.ndarray], np.ndarray]

    def resampled(self, random: np.random.Generator, count: int) -> np.ndarray:
        drawn = random.multinomial(self.total, self.counts / self.counts.sum(), count)
        return self.margins(drawn.astype(float))


@dataclass(frozen=True, eq=False)
class Contest:
    name: str
    kind: str
    names: list[str]
    margins: Margins
    met: np.ndarray
    # Whether the margins are chances, so that 1 is a certain win.
    chances: bool = True
    counted: Counted | None = None
    notes: tuple[str, ...] = ()

    def meaning(self) -> object:
        """Two readings of a file that agree on this give the same ranking."""
        return self.names, self.margins, self.met.tolist()


class Names:
    """Numbers the entries as they appear. Case, spacing and a last dot tell no names apart."""

    def __init__(self, source: str, names: Iterable[str] = ()) -> None:
        self._source = source
        self._positions: dict[str, int] = {}
        self._spellings: dict[str, int] = {}
        self.listed: list[str] = []
        self.notes: list[str] = []
        for name in names:
            self.position(name, source)

    def position(self, name: str, place: str) -> int:
        if name not in self._spellings:
            tidy = " ".join(unicodedata.normalize("NFC", name).split())
            if _NO_NAME.fullmatch(tidy):
                raise FormatError(f"{place}: {tidy!r} stands where a name is due")
            position = self._positions.setdefault(name_key(name), len(self.listed))
            if position == len(self.listed):
                check_size(self._source, position + 1, fewest=1)
                self.listed.append(tidy)
            elif tidy != self.listed[position]:
                self.notes.append(f"{tidy!r} is taken to be {self.listed[position]!r}.")
            self._spellings[name] = position
        return self._spellings[name]


def name_key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def check_size(source: str, entries: int, fewest: int = 2) -> None:
    if entries < fewest:
        raise InputError(f"{source}: a ranking needs at least two entries, and this has {entries}")
    if entries > MAX_ENTRIES:
        raise TooLargeError(f"{source} has more than the limit of {MAX_ENTRIES} entries")


class Tally:
    """Matches, as they are read. It starts with the entries in `names`."""

    def __init__(self, source: str, names: Iterable[str] = ()) -> None:
        self.source, self.names = source, Names(source, names)
        self._counts: dict[tuple[int, int, int], Exact] = defaultdict(int)
        self._left_out: list[str] = []

    def add(self, a: str, b: str, outcomes: Outcomes | None, place: str) -> None:
        """With no `outcomes`, the match is left out."""
        if outcomes is None:
            self._left_out.append(place)
            return
        first, second = self.names.position(a, place), self.names.position(b, place)
        if first == second:
            raise FormatError(f"{place}: {a!r} cannot meet itself")
        spots = (0, first, second), (1, min(first, second), max(first, second)), (0, second, first)
        for spot, count in zip(spots, outcomes, strict=True):
            self._counts[spot] += count

    def contest(self, summary: Summary, kind: str = "matches") -> Contest:
        names, notes = self.names.listed, self.names.notes
        size = len(names)
        outcomes = np.zeros((2, size, size), dtype=object)
        won, drawn = outcomes
        for spot, count in self._counts.items():
            outcomes[spot] = count
        if self._left_out and not self._counts:
            raise FormatError(f"{self._left_out[0]}: no match has both its players and a result")
        _check_total(self.source, outcomes.sum())
        played = won + won.T + drawn + drawn.T
        margins = ((won - won.T) * Fraction(1) / np.maximum(played, 1)).tolist()
        outcomes = outcomes.astype(float)
        seen = np.flatnonzero(outcomes)

        def margins_of(counts: np.ndarray) -> np.ndarray:
            tables = np.zeros((len(counts), 2, size, size))
            tables.reshape(len(counts), -1)[:, seen] = counts
            won, played = tables[:, 0], tables.sum(axis=1)
            return (won - won.mT) / np.maximum(played + played.mT, 1)

        counted = Counted("matches", round(outcomes.sum()), outcomes.flat[seen], margins_of)
        if left_out := self._left_out:
            lack = f"matches without a result or a player, {len(left_out):,} from here on"
            notes.append(f"{left_out[0]}: {lack}: left out.")
        notes += summary(f"{kind} among {size} entries")
        return Contest(self.source, kind, names, margins, played > 0, True, counted, tuple(notes))


def contest_of_ballots(name: str, ballots: Ballots, summary: Summary) -> Contest:
    scale = math.lcm(*{voters.denominator for _, _, voters in ballots})
    names = Names(name)
    counts: Counter[tuple[tuple[int, int], ...]] = Counter()
    for where, ballot, voters in ballots:
        places: dict[int, int] = {}
        for place, group in enumerate(ballot):
            for entry in group:
                position = names.position(entry, where)
                if position in places:
                    raise InputError(f"{where}: the ballot ranks {entry!r} twice")
                places[position] = place
        counts[tuple(sorted(places.items()))] += int(voters * scale)
    size, total = len(names.listed), counts.total()
    check_size(name, size)
    _check_total(name, total)
    if len(counts) * size**2 > _MOST_BALLOT_WORK:
        raise TooLargeError(f"{name}: {len(counts):,} ballots on {size} entries are too many")
    table = np.full((len(counts), size), size, dtype=np.int16)
    for row, ranked in zip(table, counts, strict=True):
        row[[entry for entry, _ in ranked]] = [place for _, place in ranked]
    *notes, read = summary(f"ballots on {size} entries")
    notes += names.notes
    if any(len(ranked) < size for ranked in counts):
        notes.append("An entry that a ballot leaves out counts as below all that it ranks.")
    voters_of = np.array(list(counts.values()))

    def leads(voters: np.ndarray) -> np.ndarray:
        """For each row of counts, how many more voters put each entry above each than below."""
        return np.stack([voters @ np.sign(table - own[:, None]) for own in table.T], axis=1)

    (whole,) = leads(voters_of[None].astype(float)).astype(np.int64).tolist()
    margins = [[Fraction(lead, total) for lead in row] for row in whole]
    counted = Counted("ballots", total, voters_of, lambda voters: leads(voters) / total)
    ranked_once = (table[voters_of > 0] < size).any(axis=0)
    met = np.logical_or.outer(ranked_once, ranked_once) & ~np.eye(size, dtype=bool)
    if scale > 1:
        notes.append("Shares do not tell how many voted, so stability is not measured.")
    resampled = counted if scale == 1 else None
    return Contest(name, "ballots", names.listed, margins, met, True, resampled, (*notes, read))


def _check_total(name: str, total: int | Fraction) -> None:
    if not total:
        raise InputError(f"{name} holds no results: every count is 0")
    if total > MAX_COUNT:
        raise TooLargeError(f"{name}: the counts add to more than the limit of {MAX_COUNT:,}")
