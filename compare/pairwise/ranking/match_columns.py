"""Which column of a list of matches holds what, and what a result means."""

import re
from collections.abc import Collection
from fractions import Fraction

from nashcheck.games.errors import FormatError, NumberError
from nashcheck.games.support.text import quoted
from nashcheck.games.tables.numerals import is_number, parse_number
from nashcheck.games.tables.records import heading
from nashcheck.games.tables.sheet import Sheet

from .contest import name_key

COUNT_TITLE = r"counts?|times|n|weight|freq(uency)?|number|votes|voters|ballots|games|matches"
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
RANK_TITLE = re.compile(
    r"(ballot|ranking|order|vote|preference)s?|(rank|choice|pref|preference|place) \d+"
    rf"|(\d+ ?(st|nd|rd|th)|{'|'.join(ORDINALS)}|tenth|last)( choice| place| preference)?"
)
_WHO = r"(?:(?:player|team|model|bot|agent|entry|name|side|item|p) )?"
_SIDES = (
    rf"{_WHO}(?:a|1|one)|(?:home|white|left|first)(?: team| player)?",
    rf"{_WHO}(?:b|2|two)|(?:away|black|right|second|visitor)(?: team| player)?",
)
_SCORE, _WINS = "(?:scores?|goals|points|pts)", "(?:wins?|won|winner)"
# What a column may be headed, for each part that it can play.
_TITLES = {
    "a": rf"{_SIDES[0]}|player|team",
    "b": rf"{_SIDES[1]}|opponent",
    "winner": r"(winner|winning)( name| team| player)?",
    "loser": r"(loser|losing)( name| team| player)?",
    "result": r"result|outcome|score|ftr",
    "score a": rf"{_SCORE} (?:{_SIDES[0]}|for)|(?:{_SIDES[0]}|winner) {_SCORE}|fthg",
    "score b": rf"{_SCORE} (?:{_SIDES[1]}|against)|(?:{_SIDES[1]}|loser) {_SCORE}|ftag",
    "wins": rf"{_WINS} (?:{_SIDES[0]})|(?:{_SIDES[0]}) {_WINS}|wins|won|w",
    "losses": rf"{_WINS} (?:{_SIDES[1]})|(?:{_SIDES[1]}) {_WINS}|losses|lost|l",
    "draws": r"draws?|drawn|ties?|tied|d|winner tie",
    "count": COUNT_TITLE,
    "rates": r"((a|1) )?(win ?)?(rate|ratio|pct|percent(age)?|prob(ability)?|chance)( (a|1))?",
    "margins": r"margin|advantage|payoff",
}
DRAW = re.compile(r"draw|drawn|tie|tied|d|t|x|tie bothbad|even")
_WORDS = (
    (rf"{_SIDES[0]}|w|win|won|h|true|yes", 1),
    (rf"{_SIDES[1]}|l|loss|lose|lost|false|no", -1),
)
GOALS = re.compile(r"([0-9.,/½]+) ?[-:\u2013] ?([0-9.,/½]+)")


def titled_roles(titles: list[str]) -> dict[str, int]:
    roles: dict[str, int] = {}
    for column, title in enumerate(map(heading, titles)):
        fitting = (role for role, words in _TITLES.items() if re.fullmatch(words, title))
        if role := next(fitting, None):
            # As in team,score,team,score.
            if role == "a" and role in roles:
                role = "b"
            elif role == "result" and title == "score" == heading(
                titles[roles.get(role, column - 1)]
            ):
                roles["score a"], role = roles.pop(role), "score b"
            roles.setdefault(role, column)
    return roles


def unused_columns(titles: list[str], used: Collection[int]) -> list[str]:
    """A note that names them, if there are any."""
    unused = [title for column, title in enumerate(titles) if title and column not in used]
    return [f"Columns left out: {quoted(', '.join(unused))}."] if unused else []


def roles_by_title(sheet: Sheet, rows: list[int], notes: list[str]) -> dict[str, int] | None:
    titles = sheet.rows[rows[0]]
    roles = titled_roles(titles)
    if {"winner", "loser"} <= roles.keys():
        kept = {"a": roles["winner"], "b": roles["loser"]}
        kept |= {
            role: roles[role] for role in ("count", "draws", "wins", "losses") if role in roles
        }
        if "wins" in kept and "losses" not in kept:
            kept["count"] = kept.pop("wins")
    elif {"a", "b"} <= roles.keys() and len(rows) > 1:
        ways = (
            ("wins", "losses"),
            ("winner",),
            ("score a", "score b"),
            ("result",),
            ("wins", "count"),
        )
        if not (way := next((way for way in ways if set(way) <= roles.keys()), None)):
            return None
        extra = ("draws",) if "wins" in way else ("count",)
        kept = {role: roles[role] for role in ("a", "b", *way, *extra) if role in roles}
        if "winner" in kept:
            kept["result"] = kept.pop("winner")
    else:
        return None
    notes += unused_columns(titles, kept.values())
    return kept


def roles_by_content(
    sheet: Sheet, rows: list[int], forced: bool, notes: list[str]
) -> dict[str, int] | None:
    columns = [c for c in range(len(sheet.rows[0])) if any(sheet.rows[r][c] for r in rows)]
    texts = [[sheet.rows[r][c] for r in rows] for c in columns]
    shape = "".join("9" if all(map(is_number, column)) else "a" for column in texts)
    head = [column[0] for column in texts]
    # Names that no other row has may be titles.
    apart = len(rows) > 2 and all(set(head[:2]).isdisjoint(column[1:]) for column in texts)
    if not forced and (
        (apart and {"a", "b"} <= titled_roles(head).keys() and len(head[0]) > 1)
        or (shape == "aa" and any(map(GOALS.fullmatch, texts[1])))
        or any(">" in text for column in texts for text in column)
        or shape.count("a") < 2
        or any(RANK_TITLE.fullmatch(heading(column[0])) for column in texts)
    ):
        return None
    meanings = {
        "aa": ("a b", "a winner and a loser"),
        "aa99": ("a b score_a score_b", "one match: two names and their scores"),
        "a9a9": ("a score_a b score_b", "one match: two names, each with its score"),
        "a99a": ("a score_a score_b b", "one match: two names with their scores between"),
        "aa9": ("a b count", "a winner, a loser and a count"),
    }
    if forced and shape in ("99", "999", "9999"):
        shape = "aa" + shape[2:]
    if shape == "aaa" or (
        shape == "aa9" and {*map(parse_number, set(texts[2]))} <= {-1, 0, 0.5, 1}
    ):
        entries = {*texts[0], *texts[1]}
        told = [
            text in (a, b)
            or (text not in entries and len(text) > 1 and result_sign(text, a, b, 0) is not None)
            for a, b, text in zip(*texts, strict=True)
        ]
        if forced or shape == "aa9" or 2 * sum(told) > len(told):
            meanings[shape] = ("a b result", "two names and the result for the first")
    if shape == "aa999":
        raise FormatError(
            f"{sheet.place(rows[0])}: the order of wins, draws and losses is not clear. "
            "Add a header, such as a,b,wins,draws,losses."
        )
    if shape not in meanings:
        return None
    roles, meaning = meanings[shape]
    if apart and shape == "aa":
        notes.append(f"{sheet.place(rows[0])} is read as a match. As a header, write winner,loser.")
    if shape == "aa9" and roles == "a b count" and not all(map(_is_count, set(texts[2]))):
        raise FormatError(
            f"{sheet.place(rows[0])}: the numbers are not all counts of wins. If they are win "
            "rates or margins, say which with --kind rates or --kind margins."
        )
    notes.append(f"There is no header that is known, so each row is read as {meaning}.")
    return dict(zip((role.replace("_", " ") for role in roles.split()), columns, strict=True))


def _is_count(text: str) -> bool:
    return not re.match(r"[-\u2212]|0?[.,][0-9]*[1-9]|.*%", text)


def result_sign(text: str, a: str, b: str, loss: Fraction | int) -> int | None:
    """1, 0 or -1 for the first of two names. A result as one number has `loss` for a loss."""
    for name, sign in ((a, 1), (b, -1)):
        if name_key(text) == name_key(name):
            return sign
    if DRAW.fullmatch(word := heading(text)) or text == "=":
        return 0
    try:
        if goals := GOALS.fullmatch(text):
            lead = parse_number(goals[1]) - parse_number(goals[2])
            return (lead > 0) - (lead < 0)
        if is_number(text):
            return {1: 1, Fraction(1 + loss, 2): 0, loss: -1}.get(parse_number(text))
    except NumberError:
        return None
    return next((sign for words, sign in _WORDS if re.fullmatch(words, word)), None)
