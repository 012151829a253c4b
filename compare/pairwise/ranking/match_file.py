"""A list of match results, one match or one pair's totals in each row."""

import re
from collections import Counter
from dataclasses import dataclass, field

from nashcheck.games.errors import FormatError, InputError
from nashcheck.games.support.text import quoted
from nashcheck.games.tables.numerals import is_number
from nashcheck.games.tables.records import heading
from nashcheck.games.tables.sheet import Sheet

from .cell_numbers import count_at, number_at
from .contest import Contest, Names, contest_of_counts, name_key
from .match_columns import DRAW, result_sign, roles_by_content, roles_by_title
from .match_lines import parse_match

_UNPLAYED = ("", "*", "-", "na", "n/a")


@dataclass
class _Tally:
    sheet: Sheet
    names: Names
    notes: list[str] = field(default_factory=list)
    wins: Counter[tuple[int, int]] = field(default_factory=Counter)
    draws: Counter[tuple[int, int]] = field(default_factory=Counter)

    def add(self, row: int, a: str, b: str, wins: int, draws: int, losses: int) -> None:
        if not a or not b:
            raise FormatError(f"{self.sheet.place(row)}: a match needs two names")
        first, second = self.names.position(a), self.names.position(b)
        if first == second:
            raise InputError(f"{self.sheet.place(row)}: {quoted(a)} cannot meet itself")
        self.wins[first, second] += wins
        self.wins[second, first] += losses
        self.draws[first, second] += draws

    def add_result(self, row: int, a: str, b: str, sign: int, count: int = 1) -> None:
        self.add(row, a, b, count * (sign > 0), count * (sign == 0), count * (sign < 0))

    def contest(self) -> Contest:
        names, notes = self.names.listed, [*self.notes, *self.names.notes]
        return contest_of_counts(self.sheet.name, "matches", names, self.wins, self.draws, notes)


def read_match_lines(sheet: Sheet, rows: list[int]) -> Contest | None:
    """None unless every row is a match written out."""
    matches = []
    for row in rows:
        cells = [cell for cell in sheet.rows[row] if cell]
        if not (match := parse_match([" ".join(cells)] if sheet.delimiter == " " else cells)):
            return None
        matches.append(match)
    tally = _Tally(sheet, Names(sheet.name))
    for row, match in zip(rows, matches, strict=True):
        tally.add_result(row, *match)
    return tally.contest()


def read_matches(sheet: Sheet, rows: list[int], forced: bool) -> Contest | None:
    """None where the sheet is not such a list."""
    tally = _Tally(sheet, Names(sheet.name))
    if roles := roles_by_title(sheet, rows, tally.notes):
        rows = rows[1:]
    elif not (roles := roles_by_content(sheet, rows, forced, tally.notes)):
        return None
    _Results(sheet, rows, roles, tally).read()
    return tally.contest()


class _Results:
    def __init__(self, sheet: Sheet, rows: list[int], roles: dict[str, int], tally: _Tally) -> None:
        self.sheet, self.rows, self.roles, self.tally = sheet, rows, roles, tally
        results = {self._text(row, "result") for row in rows}
        self.loss = -1 if any(re.fullmatch(r"[-\u2212]1([.,]0*)?", text) for text in results) else 0
        self.entries = {name_key(self._text(row, side)) for row in rows for side in "ab"}
        self.home_and_away = results <= {"H", "D", "A", ""} and "H" in results
        self.second = "2" in results and results <= {"0", "1", "2", "X", "x", "draw", "tie", ""}

    def read(self) -> None:
        unplayed = []
        for row in self.rows:
            a, b = self._text(row, "a"), self._text(row, "b")
            outcome = [r for r in ("result", "score a", "score b") if r in self.roles]
            if outcome and all(self._text(row, role).lower() in _UNPLAYED for role in outcome):
                unplayed.append(row)
                self.tally.add(row, a, b, 0, 0, 0)
            elif "wins" in self.roles:
                self.tally.add(row, a, b, *self._totals(row))
            else:
                count = self._count(row, "count") if "count" in self.roles else 1
                if "draws" in self.roles and self._drawn(row):
                    self.tally.add_result(row, a, b, 0, count)
                else:
                    self.tally.add_result(row, a, b, self._sign(row, a, b), count)
        if unplayed:
            place = self.sheet.place(unplayed[0])
            self.tally.notes.append(f"Rows without a result: {len(unplayed):,}, from {place}.")

    def _text(self, row: int, role: str) -> str:
        return self.sheet.rows[row][self.roles[role]] if role in self.roles else ""

    def _count(self, row: int, role: str) -> int:
        return count_at(self.sheet, row, self.roles[role])

    def _drawn(self, row: int) -> bool:
        word = heading(self._text(row, "draws"))
        if word in ("", "0", "no", "false", "n"):
            return False
        if word in ("1", "yes", "true", "y") or DRAW.fullmatch(word):
            return True
        raise FormatError(
            f"{self.sheet.place(row, self.roles['draws'])}: beside a winner and a loser, a draw is "
            "yes or no. For totals, use the header a,b,wins,draws,losses."
        )

    def _totals(self, row: int) -> tuple[int, int, int]:
        wins = self._count(row, "wins")
        draws = self._count(row, "draws") if self._text(row, "draws") else 0
        if "losses" in self.roles:
            return wins, draws, self._count(row, "losses")
        if (losses := self._count(row, "count") - wins - draws) < 0:
            raise InputError(f"{self.sheet.place(row)}: there are more results than games")
        return wins, draws, losses

    def _sign(self, row: int, a: str, b: str) -> int:
        if "score a" in self.roles:
            mine, theirs = (number_at(self.sheet, row, self.roles[f"score {s}"]) for s in "ab")
            return (mine > theirs) - (mine < theirs)
        if "result" not in self.roles:
            return 1
        text = self._text(row, "result")
        if self.home_and_away and "h" not in self.entries:
            return {"H": 1, "D": 0, "A": -1}[text]
        if self.second and not self.entries & {"1", "2"}:
            return {"1": 1, "2": -1}.get(text, 0)
        stranger = name_key(text) in self.entries - {name_key(a), name_key(b)}
        if (sign := result_sign(text, a, b, self.loss)) is None or (
            stranger and not is_number(text)
        ):
            raise FormatError(
                f"{self.sheet.place(row, self.roles['result'])}: {quoted(text)} is no result of "
                f"{a} against {b}. Write the winner's name, draw, a score such as 2-1, "
                "or 1, 0.5 or 0."
            )
        return sign
