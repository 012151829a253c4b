"""What one cell of results can say."""

import re

from nashcheck.support.tables.layout import CellTest, Layout, mostly
from nashcheck.support.tables.numerals import DATE, Exact, is_number, values_of
from nashcheck.support.tables.readings import Ways
from nashcheck.support.tables.sheet import Sheet
from nashcheck.support.text import quoted

from .contest import SPREADSHEET_ERROR, Outcomes

WIN: Outcomes = (1, 0, 0)
DRAW: Outcomes = (0, 1, 0)
LOSS: Outcomes = (0, 0, 1)
GAME_RESULTS = {"1-0": WIN, "1/2-1/2": DRAW, "0-1": LOSS, "*": None}
WORDS = (
    dict.fromkeys(["w", "win", "won"], WIN)
    | dict.fromkeys(["d", "draw", "drawn", "t", "tie", "tied", "="], DRAW)
    | dict.fromkeys(["l", "loss", "lose", "lost"], LOSS)
)
ORDERS = ("wins-draws-losses", "wins-losses-draws")
KIND_WORDS = {
    "rates": "as win rates",
    "margins": "as margins",
    "counts": "as counts of wins",
    "matches": "as one match each",
    "ballots": "as ballots, with the best first or ranked 1",
    "points": "as the first name's points",
    "winners": "as the winner's number",
    "scores": "as voters' scores, with the highest best",
    "orders": "as ballots that list the entries by number, with the best first",
    "wins-draws-losses": "as wins, draws and losses",
    "wins-losses-draws": "as wins, losses and draws",
}

BLANK = re.compile(r"[-\u2010-\u2015x\u00d7*.?/\\#\u25a0\u00b7]*|n/?a|<na>|nan|null|none", re.I)
# What programs write for a missing name. Each may be a name too.
MISSING = {"NA", "N/A", "n/a", "<NA>", "nan", "NaN", "null", "NULL", "None"}
# Results as in chess, with any number of games in a cell, and marks for those still to be played.
GAMES = re.compile(r"[01½=]( ?[01½=])*[-*.\u00b7 ]*")
RANK = re.compile(r"(?i)([1-9][0-9]{0,2})(?:[.,]0{0,2}|(?:st|nd|rd|th)(?: choice| place)?)?")
VOTERS_CORNER = ("voter", "count", "votes")  # to the left of the entries of a ballot
DASH = " ?[-:\u2013\u2014\u2212] ?"
_PART = "(?!0[0-9])[0-9.,/½]{1,20}"
_SCORE = re.compile(f"(?!{DATE}){_PART}(?:{DASH}{_PART}){{1,2}}")
_DATE_TIME_OR_VOTES = re.compile(rf"{DATE}|\d\d?:\d\d|\d+ vote")
_REMARK = re.compile(r"(?<=\S) \([^()]*\)$|(?<=%) \W+$")
_SAMPLE = 200


def as_kinds(*kinds: str) -> Ways:
    return {KIND_WORDS[kind]: {"kind": kind} for kind in kinds}


def bare(text: str) -> str:
    """Without a remark or a mark, as in `55% (120 games)` or `88% !`."""
    return _REMARK.sub("", text) if " " in text else text


def score_in(text: str) -> list[Exact] | None:
    """The two or three numbers of `2-1`, `6:4`, `½-½` or `3-1-2`."""
    return values_of(re.split(DASH, text)) if _SCORE.fullmatch(text) else None


def is_result(text: str) -> bool:
    if text in MISSING or SPREADSHEET_ERROR.fullmatch(text):
        return False
    return bool(is_number(text) or score_in(text) or GAMES.fullmatch(text))


def is_figure(text: str) -> bool:
    """Whether it is unlike a name."""
    return bool(is_result(text) or RANK.fullmatch(text) or _DATE_TIME_OR_VOTES.match(text))


def holds(table: Layout, column: int, fits: CellTest) -> bool:
    texts = (table.sheet.rows[row][column] for row in table.rows[:_SAMPLE])
    return mostly(fits, (text for text in texts if not BLANK.fullmatch(text)))


def count_at(sheet: Sheet, row: int, column: int) -> int:
    """A count is whole, so its mark parts the thousands, unless only zeros follow."""
    text = sheet.rows[row][column]
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,](?!000)[0-9]{3}", text):
        return int(text[:-4] + text[-3:])
    count = sheet.number(row, column)
    if not isinstance(count, int) or count < 0:
        raise sheet.fault(f"a count is a whole number, not {quoted(text)}", row, column)
    return count


def outcome_of(own: Exact, other: Exact) -> Outcomes:
    if own == other:
        return DRAW
    return WIN if own > other else LOSS


def record_of(counts: list[Exact], kind: str | None) -> Outcomes:
    """From wins and losses, or from three counts in the order that `kind` tells."""
    if len(counts) == 2:
        return counts[0], 0, counts[1]
    return (counts[0], counts[2], counts[1]) if kind == "wins-losses-draws" else tuple(counts)
