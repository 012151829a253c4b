"""A list of pairs: one match, one pair's totals, or one pair's rate or margin in each row."""

import re
from collections import Counter
from fractions import Fraction

from nashcheck.support.tables.layout import Layout, heading
from nashcheck.support.tables.numerals import Exact, is_number
from nashcheck.support.text import quoted

from .cells import (
    BLANK,
    DRAW,
    LOSS,
    MISSING,
    ORDERS,
    WIN,
    WORDS,
    as_kinds,
    count_at,
    outcome_of,
    record_of,
    score_in,
)
from .contest import Contest, Outcomes, Tally, name_key
from .pair_table import PairTable
from .roles import Roles, roles_of

# Where a result is one number: those for a win, a draw and a loss of the first name.
_POINTS: list[tuple[Exact, ...]] = [(1, Fraction(1, 2), 0), (1, 0, -1), (2, 1, 0), (3, 1, 0)]
_WINNERS_FROM_0, _WINNERS_FROM_1 = (0, -1, 1), (1, 0, 2)
_SCALES = ("points", "winners")
_UNPLAYED = re.compile(rf"{BLANK.pattern}|no result|abandoned|cancell?ed|postponed", re.I)
# What a column titled "draw" says of a winner and a loser.
_MARKED = dict.fromkeys(["", "0", "no", "false", "n"], WIN)
_MARKED |= dict.fromkeys(["1", "yes", "true", "y", "draw", "tie", "x"], DRAW)


def read_pairs(table: Layout) -> Contest | None:
    roles = roles_of(table)
    if not roles:
        return None
    table.keep(list(roles.values()))
    kind = table.options.kind
    for measure in ("rates", "margins"):
        if kind == measure or (kind is None and measure in roles):
            return _measured(table, roles, measure)
    return _Matches(table, roles).contest()


def _measured(table: Layout, roles: Roles, kind: str) -> Contest:
    column = roles.get(kind, roles.get("result"))
    if column is None:
        raise table.sheet.fault(f"there is no column of {kind}", table.rows[0])
    rows = list(zip(table.column(roles["a"]), table.column(roles["b"]), table.rows, strict=True))
    spots = [(a, b, row, column) for a, b, row in rows]
    if "rates_b" in roles:  # The second name's own rate shows the draws, where no row gives it.
        listed = set() if table.options.average else {(a, b) for a, b, _ in rows}
        spots += [(b, a, row, roles["rates_b"]) for a, b, row in rows if (b, a) not in listed]
    return PairTable(table, [], spots, "with a pair in each row").contest(kind)


class _Matches:
    def __init__(self, table: Layout, roles: Roles) -> None:
        self.table, self.sheet, self.kind = table, table.sheet, table.options.kind
        self.titled_winner = "winner" in roles
        self.roles = {"result" if role == "winner" else role: c for role, c in roles.items()}
        names = {*table.column(roles["a"]), *table.column(roles["b"])}
        self.entries = {name_key(name) for name in names}
        results = {self._text(row, "result") for row in table.rows}
        # Where W, L or H is a result, so is D or A, though an entry may have that name.
        lettered = {"w", "l", "h"} & ({text.lower() for text in results} - self.entries)
        self.by_name = not lettered and self.kind not in ("points", "counts")
        # A side is known by its title, such as model_a or HomeTeam, or by a word or letter of it.
        first, second = (_spellings(table.title(roles[side])) for side in "ab")
        self.words = dict.fromkeys(first - second, WIN) | dict.fromkeys(second - first, LOSS)
        self.words |= WORDS | {"x": DRAW, "tie bothbad": DRAW}
        self.scale: dict[Exact, Outcomes] = {}
        numbers = set(filter(is_number, results - MISSING))
        if numbers and self.kind != "counts":
            self._find_scale([row for row in table.rows if self._text(row, "result") in numbers])

    def _find_scale(self, rows: list[int]) -> None:
        """What each number means in these rows. No one cell may decide that for the others."""
        may_be_names = self.by_name and all(map(self._named, rows))
        if may_be_names and (self.titled_winner or self.kind):
            return
        if any(map(is_number, self.entries)):
            self.by_name = False
        numbers = {row: self.sheet.number(row, self.roles["result"]) for row in rows}
        uses = Counter(numbers.values())
        kind = "winners" if self.titled_winner else "points"
        if self.kind in _SCALES:
            kind = self.kind
        if kind == "points":
            scale = max(_POINTS, key=lambda points: sum(uses[number] for number in points))
        else:
            from_0 = (uses[0] or uses[-1]) and not uses[2]
            scale = _WINNERS_FROM_0 if from_0 else _WINNERS_FROM_1
        self.scale = dict(zip(scale, (WIN, DRAW, LOSS), strict=True))
        title = heading(self.table.title(self.roles["result"]))
        if self.kind in _SCALES or (title == kind and set(uses) <= set(scale)):
            return
        odd = [r for r, n in numbers.items() if n not in scale or (uses[n] == 1 and n in (-1, 3))]
        # Under `winner`, 0 may be a draw or the first name. Elsewhere 2 may be a win or the second.
        two_meanings = uses[0] if self.titled_winner else uses[2]
        if odd or two_meanings or may_be_names:
            kinds = list(_SCALES)
            if title not in ("result", "outcome", "winner"):
                kinds += ["counts", "rates", "margins"]
            row = max(odd or rows, key=lambda row: numbers[row])
            cause = f"{quoted(self._text(row, 'result'))} leaves it open what the results mean"
            raise self.table.doubt(cause, as_kinds(*kinds), row)

    def contest(self) -> Contest:
        tally = Tally(self.sheet.name)
        # Rows repeat, and so each different one is read once.
        known: dict[tuple[str, ...], Outcomes | None] = {}
        for row in self.table.rows:
            cells = tuple(self.table.row(row))
            if cells not in known:
                known[cells] = self._totals(row) if self._was_played(row) else None
            a, b = self._text(row, "a"), self._text(row, "b")
            tally.add(a, b, known[cells], self.sheet.place(row))
        has_results = self.roles.keys() & {"result", "score_a", "wins"}
        form = ", ".join(self.roles) if has_results else "a winner and a loser"
        return tally.contest(lambda what: self.table.summary(f"{what}, with {form} in a row"))

    def _text(self, row: int, role: str) -> str:
        return self.sheet.rows[row][self.roles[role]] if role in self.roles else ""

    def _was_played(self, row: int) -> bool:
        texts = [self._text(row, r) for r in ("result", "score_a", "score_b") if r in self.roles]
        if not texts or not all(map(_UNPLAYED.fullmatch, texts)):
            return True
        return texts in (["x"], ["X"]) or bool(self._named(row))

    def _count(self, row: int, role: str, default: int = 0) -> int:
        return count_at(self.sheet, row, self.roles[role]) if role in self.roles else default

    def _named(self, row: int) -> Outcomes | None:
        a, b, winner = (name_key(self._text(row, role)) for role in ("a", "b", "result"))
        return {a: WIN, b: LOSS}.get(winner) if winner else None

    def _totals(self, row: int) -> Outcomes:
        games = "count" if "count" in self.roles else "games"
        if "wins" not in self.roles:
            times = self._count(row, games, default=1)
            return tuple(times * each for each in self._outcome(row))
        wins = self._count(row, "wins")
        draws = self._count(row, "draws") if self._text(row, "draws") else 0
        if games not in self.roles:
            return wins, draws, self._count(row, "losses")
        losses = self._count(row, games) - wins - draws
        if losses < 0:
            raise self.sheet.fault("there are more results than games", row)
        return wins, draws, losses

    def _outcome(self, row: int) -> Outcomes:
        sheet, roles = self.sheet, self.roles
        if "score_a" in roles:
            return outcome_of(*(sheet.number(row, roles[role]) for role in ("score_a", "score_b")))
        if "result" not in roles:  # The winner stands first, unless the row is marked as a draw.
            if not (marked := _MARKED.get(self._text(row, "draws").lower())):
                raise sheet.fault("a draw is yes or no", row, roles["draws"])
            return marked
        if not (outcome := self._result(row)):
            text = quoted(self._text(row, "result"))
            cause = f"{text} is no result here. Write the winner's name, draw, 2-1, or 1, 0.5 or 0"
            raise sheet.fault(cause, row, roles["result"])
        return outcome

    def _result(self, row: int) -> Outcomes | None:
        text = self._text(row, "result")
        if self.by_name and name_key(text) in self.entries:
            return self._named(row)
        if is_number(text):
            if self.kind == "counts":
                return self._count(row, "result"), 0, 0
            return self.scale.get(self.sheet.number(row, self.roles["result"]))
        score = score_in(text)
        if not score:
            return self.words.get(re.sub(" wins?$", "", heading(text) or text))
        if len(score) == 2 and self.kind != "counts":
            return outcome_of(*score)
        if len(score) == 3 and self.kind not in ORDERS:
            raise self.table.doubt("the draws may be second or last", as_kinds(*ORDERS), row)
        return record_of(score, self.kind)


def _spellings(title: str) -> set[str]:
    words = heading(title)
    return {words, words[:1], *words.split()} - {""}
