"""A list of matches: one match, or one pair's totals, in each row."""

from nashcheck.games.support.text import quoted
from nashcheck.games.tables.layout import Layout, heading
from nashcheck.games.tables.numerals import Exact, is_number, values_of

from .contest import Contest, Kind, Names, contest_of_records, name_key
from .roles import Roles, count_at, score_in, word_sign

# For a result that is one number: 1, 0 or -1 as the first name won, drew or lost.
Signs = dict[Exact | float, int]

_UNPLAYED = ("", "*", "-", "na", "n/a")
_POINTS = "the first name's points (--kind points)"
_WINNERS = "the winner's number (--kind winners)"


class Matches:
    def __init__(self, layout: Layout, roles: Roles, kind: Kind | None) -> None:
        self.layout, self.sheet = layout, layout.sheet
        self.roles = {"result" if role == "winner" else role: c for role, c in roles.items()}
        results = {self._text(row, "result") for row in layout.rows}
        names = {self._text(row, side) for row in layout.rows for side in "ab"}
        self.entries = {*map(name_key, names)}
        self.home_and_away = {"H"} <= results <= {"H", "D", "A", ""} and "h" not in self.entries
        numbers = {n for text in results - names for n in values_of([text]) or ()}
        if not kind and "result" in roles and heading(layout.title(roles["result"])) == "points":
            kind = "points"
        self.signs = self._signs_of(numbers, kind, titled_winner="winner" in roles)

    def _signs_of(self, numbers: set[Exact], kind: Kind | None, titled_winner: bool) -> Signs:
        """A result that is one number is the first name's points, or the winner's number."""
        win, loss = max({1, *numbers} & {1, 2, 3}), min({0, *numbers} & {-1, 0})
        by_number = kind == "winners" or (win == 2 and kind != "points")
        if (win == 2 or (titled_winner and 0 in numbers)) and kind not in ("points", "winners"):
            taken, other = (_WINNERS, _POINTS) if by_number else (_POINTS, _WINNERS)
            self.layout.note(f"the results are read as {taken}, and may be {other}.")
        if by_number:  # The names are numbered from 1 or from 0, and the number below is a draw.
            return {1: 1, 2: -1, 0: 0} if win > 1 else {0: 1, 1: -1, -1: 0}
        draw = 1 if win > 1 else (win + loss) / 2
        return {win: 1, draw: 0, loss: -1}

    def contest(self) -> Contest:
        sheet, layout, names = self.sheet, self.layout, Names(self.sheet.name)
        records, unplayed = [], []
        outcome = [role for role in ("result", "score_a", "score_b") if role in self.roles]
        for row in layout.rows:
            a, b = map(names.position, pair := [self._text(row, side) for side in "ab"])
            if a == b or not all(pair):
                raise sheet.fault("a match needs two names, and none can meet itself", row)
            if outcome and all(self._text(row, role).lower() in _UNPLAYED for role in outcome):
                unplayed.append(row)
            else:
                records.append((a, b, *self._totals(row)))
        if unplayed:
            layout.note(f"rows without a result: {len(unplayed):,}, from here on.", unplayed[0])
        layout.notes += names.notes
        form = ", ".join(self.roles) if outcome or "wins" in self.roles else "a winner and a loser"
        notes = layout.summary(f"matches among {len(names.listed)} entries, with {form} in a row")
        return contest_of_records(sheet.name, "matches", names.listed, records, notes)

    def _text(self, row: int, role: str) -> str:
        return self.sheet.rows[row][self.roles[role]] if role in self.roles else ""

    def _count(self, row: int, role: str) -> int:
        return count_at(self.sheet, row, self.roles[role]) if role in self.roles else 1

    def _totals(self, row: int) -> tuple[int, int, int]:
        """The first name's wins, draws and losses."""
        if "wins" not in self.roles:
            count, sign = self._count(row, "count"), self._sign(row)
            return count * (sign > 0), count * (sign == 0), count * (sign < 0)
        wins = self._count(row, "wins")
        draws = self._count(row, "draws") if self._text(row, "draws") else 0
        if "losses" in self.roles:
            return wins, draws, self._count(row, "losses")
        if (losses := self._count(row, "count") - wins - draws) < 0:
            raise self.sheet.fault("there are more results than games.", row)
        return wins, draws, losses

    def _sign(self, row: int) -> int:
        sheet, roles, text = self.sheet, self.roles, self._text(row, "result")
        scores = [sheet.number(row, roles[r]) for r in ("score_a", "score_b") if r in roles]
        if not scores and "result" not in roles:
            # The winner stands first, unless the row is marked as a draw.
            if (drawn := heading(self._text(row, "draws"))) in ("", "0", "no", "false", "n"):
                return 1
            if drawn in ("1", "yes", "true", "y") or word_sign(drawn) == 0:
                return 0
            raise sheet.fault("a draw is yes or no. For totals, write a,b,wins,draws,losses.", row)
        if self.home_and_away:
            return {"H": 1, "D": 0, "A": -1}[text]
        if text and (key := name_key(text)) in (name_key(self._text(row, side)) for side in "ab"):
            return 1 if key == name_key(self._text(row, "a")) else -1
        if score := scores or score_in(text):
            return (score[0] > score[1]) - (score[0] < score[1])
        sign = None if name_key(text) in self.entries else word_sign(text)
        sign = self.signs.get(sheet.number(row, roles["result"])) if is_number(text) else sign
        if sign is None:
            ways = "Write the winner's name, draw, 2-1, or 1, 0.5 or 0. Or give --kind."
            raise sheet.fault(f"{quoted(text)} is no result here. {ways}", row, roles["result"])
        return sign
