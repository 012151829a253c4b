"""What a cell of results says: a count, a score, or a whole match."""

import re

from nashcheck.games.support.text import quoted
from nashcheck.games.tables.numerals import Exact, holds_number, values_of
from nashcheck.games.tables.sheet import Sheet

BLANK = re.compile(r"[-\u2010-\u2015x\u00d7*.?/\\#\u25a0\u00b7]*|n/?a|#n/a|nan|null|none", re.I)
# Results as in chess, with any number of games in a cell: `1 ½`, `01` or `W`.
GAMES = re.compile(r"[01½=]( ?[01½=])*|w|win|won|d|draw|t|tie|l|loss|lost", re.I)
_DASH, _NAME = "[-:\u2013\u2014\u2212]", ".{1,200}?"
_SCORE = rf"[0-9.,/½]{{1,20}} ?{_DASH} ?[0-9.,/½]{{1,20}}"
_SENTENCE = re.compile(r"([^<>=]+?)(>|=|<|\b(?:beats?|defeat(?:s|ed)|draws|drew|ties)\b)([^<>=]+)")
# Each with the most cells that it may be spread over.
_SCORE_LINES = {
    re.compile(rf"(?P<a>{_NAME}) (?:vs?\.?|[-\u2013]) (?P<b>{_NAME}):? (?P<score>{_SCORE})"): 2,
    re.compile(rf"(?P<a>{_NAME}) (?P<score>{_SCORE}) (?P<b>.+)"): 3,
}
_COUNTED_BALLOT = re.compile(r"^[0-9.]+ ?%?(\s*[:x*]| )|([:*\u00d7]| x) ?[0-9.]+ ?%?$")


def score_in(text: str) -> list[Exact] | None:
    """Both sides' numbers, from `2-1`, `6:4` or `½-½`."""
    return values_of(re.split(_DASH, text)) if re.fullmatch(_SCORE, text) else None


def is_result(text: str) -> bool:
    return holds_number(text) or bool(score_in(text))


def count_at(sheet: Sheet, row: int, column: int) -> int:
    """A count is whole, so its mark parts the thousands, unless only zeros follow."""
    if re.fullmatch(r"[1-9][0-9]{0,2}[.,](?!000)[0-9]{3}", text := sheet.rows[row][column]):
        return int(text[:-4] + text[-3:])
    if not isinstance(count := sheet.number(row, column), int) or count < 0:
        raise sheet.fault(f"a count is a whole number, not {quoted(text)}", row, column)
    return count


def match_in(cells: list[str]) -> list[str] | None:
    """Two names and a score, from `A beats B`, `A 2-1 B` or `A vs B 2-1`."""
    unscored = re.sub(rf"[ ,]\(?{_SCORE}\)?$", "", line := " ".join(cells))
    if len(cells) == 1 and (sentence := _SENTENCE.fullmatch(unscored)):
        a, verb, b = map(str.strip, sentence.groups())
        score = "0-0" if verb in ("=", "draws", "drew", "ties") else "0-1" if verb == "<" else "1-0"
        return None if _COUNTED_BALLOT.search(unscored) else [a, b, score]
    for form, most_cells in _SCORE_LINES.items():
        found = len(cells) <= most_cells and form.fullmatch(line)
        # More scores would make it a row of a table.
        if found and not any(map(score_in, f"{found['a']} {found['b']}".split())):
            return [found["a"], found["b"], found["score"]]
    return None
