"""A match written out on one line: `A beats B`, `A 2-1 B` or `A vs B 2-1`."""

import re

from .match_columns import result_sign

_SCORE = r"(?P<score>[0-9]+ ?[-:\u2013] ?[0-9]+|½-½|1/2-1/2)"
_SENTENCE = re.compile(
    r"([^<>=]+?)\s*(>|=|<|\b(?:beats?|defeats|defeated|draws|drew|ties)\b)\s*([^<>=]+)"
)
# Each with the most cells that it may be spread over.
_SCORE_LINES = {
    re.compile(rf"(?P<a>.{{1,200}}?) (?:vs?\.?|[-\u2013]) (?P<b>.{{1,200}}?):? {_SCORE}"): 2,
    re.compile(rf"(?P<a>.{{1,200}}?) {_SCORE} (?P<b>.+)"): 3,
}
_COUNTED_BALLOT = re.compile(r"^[0-9.]+ ?%?(\s*[:x*]| )|([:*\u00d7]| x) ?[0-9.]+ ?%?$")


def is_match(cell: str) -> bool:
    return any(form.fullmatch(cell) for form in (_SENTENCE, *_SCORE_LINES))


def parse_match(cells: list[str]) -> tuple[str, str, int] | None:
    """Two names, and 1, 0 or -1 for the first of them."""
    line = " ".join(cells)
    unscored = re.sub(rf"[ ,]\(?{_SCORE}\)?$", "", line)
    if len(cells) == 1 and (sentence := _SENTENCE.fullmatch(unscored)):
        a, verb, b = sentence.groups()
        sign = 0 if verb in ("=", "draws", "drew", "ties") else -1 if verb == "<" else 1
        return None if _COUNTED_BALLOT.search(unscored) else (a, b, sign)
    for form, most_cells in _SCORE_LINES.items():
        if len(cells) <= most_cells and (found := form.fullmatch(line)):
            a, b = found["a"], found["b"]
            # More scores would make it a row of a table.
            if not any(re.fullmatch(_SCORE, word) for word in f"{a} {b}".split()):
                return a, b, result_sign(found["score"], a, b, 0) or 0
    return None
