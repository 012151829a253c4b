"""Ranked ballots: written out, as names across a row or down a column, or as ranks under names."""

import re
from itertools import groupby

from nashcheck.games.support.text import quoted
from nashcheck.games.tables.layout import Layout, heading, titled
from nashcheck.games.tables.numerals import Exact, is_number, parse_number
from nashcheck.games.tables.sheet import Sheet

from .contest import Ballot, Ballots, Contest, contest_of_ballots
from .roles import ASIDE, COUNT_TITLE, count_at, is_result, match_in

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_TITLES = {
    "count": COUNT_TITLE,
    "voter": r"(voter|respondent|judge)( \w+)?|ballot (id|no)|id|#|name|timestamp|unnamed 0|",
    "rank": r"(ballot|ranking|order|vote|preference)s?|(rank|choice|pref|preference|place) \d+"
    rf"|(\d+ ?(st|nd|rd|th)|{'|'.join(_ORDINALS)}|tenth|last)( choice| place| preference)?",
}
_VOTERS = r"([0-9]{1,3}(?:\.[0-9]{1,6})? ?%|0\.[0-9]{1,9}|[0-9]{1,15})"
_COUNT_FIRST = re.compile(_VOTERS + r"(?:\s*[:*\u00d7]\s*|\s*x\s+|\s+(?![\s>=]))(.+)", re.S)
_COUNT_LAST = re.compile(r"(.+?)(?:\s*[:*\u00d7]\s*|\s+x\s*)" + _VOTERS, re.S)
_RANK = re.compile(r"([1-9][0-9]{0,2})(?:[.,]0*|(?:st|nd|rd|th)(?: choice| place)?)?", re.I)
_ABOVE = re.compile(r"[>\u227b]+(?!=| ?[0-9]*[.%])")


def holds_data(cell: str, alone: bool) -> bool:
    """Whether a cell is a result, a match, a ballot or a rank. `ABC` is a ballot if it is alone."""
    ranking = _counted(cell)[0]
    letters = (alone or ranking != cell) and ranking.isupper() and ranking.isalpha()
    ballot = letters or _ABOVE.search(ranking) or _RANK.fullmatch(cell)
    return is_result(cell) or bool(ballot or match_in([cell]))


def titles_ballots(sheet: Sheet, row: int) -> bool:
    """Whether a row holds titles such as `votes,1st,2nd`, and is no ballot such as `1st,2nd`."""
    found, below = titled(cells := sheet.rows[row], _TITLES), sheet.rows[row + 1 : row + 3]
    ranks = [c for c in found.get("rank", []) if not any(_RANK.fullmatch(r[c]) for r in below)]
    known = len(ranks) > 1 or 2 * sum(map(len, found.values())) >= len(cells)
    return bool(ranks) and known and not any(map(is_number, cells))


def read_schedule(layout: Layout) -> Contest | None:
    """A preference schedule, as textbooks print it: a ballot in each column, under its voters."""
    head, *rows = layout.rows if layout.header is None else [layout.header, *layout.rows]
    cells, side = layout.sheet.rows, (layout.sheet.rows[row][layout.columns[0]] for row in rows)
    labelled = all(re.fullmatch(_TITLES["rank"] + r"|\d+", heading(text)) for text in side)
    ballots: Ballots = []
    for column in layout.columns[1:] if labelled else layout.columns:
        voters = re.fullmatch(r"(?i)(\d{1,15})( voters?| votes?| ballots?)?", cells[head][column])
        names = [cells[row][column] for row in rows if voters and cells[row][column]]
        if not voters or len(names) < 2 or any(map(is_result, names)):
            return None
        ballots.append((layout.sheet.place(head, column), _ballot(names), int(voters[1])))
    return _contest(layout, ballots, "one in each column") if ballots[1:] else None


def read_ballots(layout: Layout, forced: bool) -> Contest | None:
    """None where the rows are no ballots."""
    sheet, used, headed = layout.sheet, layout.columns, layout.header is not None
    found = titled(sheet.rows[layout.header or 0], _TITLES) if headed else {}
    numeric = [c for c in used if 2 * sum(map(is_number, layout.column(c))) > len(layout.rows)]
    # A capital N is an entry, and a column headed "votes" may hold the ballots themselves.
    counts = [c for c in found.get("count", []) if c in numeric and layout.title(c) != "N"][:1]
    ranked = [c for c in used if c in found.get("rank", []) + found.get("count", [])]
    ranked = [column for column in ranked if column not in numeric]
    columns = [c for c in used if c not in counts + found.get("voter", [])]
    if headed and not ranked and _hold_ranks(layout, columns):
        layout.keep(counts + columns)
        return _contest(layout, _ranks(layout, columns, counts), "as ranks with 1 for the best")
    # Whether something says outright that these are ballots.
    marked = forced or ranked or any(_ABOVE.search(t) for c in used for t in layout.column(c))
    if not (marked or counts) and used[1:] and (headed or not layout.column(used[0])[0]):
        return None
    if ranked:
        # An unquoted ballot runs on into columns that have no title.
        columns = sorted(ranked, key=lambda column: _ordinal(heading(layout.title(column))))
        columns += [c for c in used if c > max(ranked) and not layout.title(c)]
    elif not counts and used[1:] and numeric in (used[:1], used[-1:]) and sheet.delimiter != " ":
        counts, columns = numeric, [column for column in used if column not in numeric]
    layout.keep(counts + columns)
    ballots = _written(layout, columns, counts)
    named = [[name for group in ballot for name in group] for _, ballot, _ in ballots]
    if not forced and max(map(len, named)) < 2:
        return None
    # Words that no other row has are titles that are not known, and figures are no names.
    titles = not headed and len(columns) > 1 and all(map(set(named[0]).isdisjoint, named[1:]))
    figures = any(re.fullmatch(r"[\W\d]+", name) for names in named for name in names)
    if not marked and (figures or titles):
        return None
    return _contest(layout, ballots, "one in each row")


def _hold_ranks(layout: Layout, columns: list[int]) -> bool:
    fit = [bool(_RANK.fullmatch(text)) for c in columns for text in layout.column(c) if text]
    return len(columns) > 1 and 4 * sum(fit) > 3 * len(fit)


def _contest(layout: Layout, ballots: Ballots, form: str) -> Contest:
    return contest_of_ballots(layout.sheet.name, ballots, lambda n: layout.summary(f"{n}, {form}"))


def _ballot(places: list[str]) -> Ballot:
    return tuple(tuple(name.strip() for name in place.split("=")) for place in places)


def _ordinal(title: str) -> float:
    words = [str(n) for n, word in enumerate(_ORDINALS, 1) if title.startswith(word)]
    return float([*re.findall("[0-9]+", title), *words, "inf"][0])


def _ranks(layout: Layout, columns: list[int], counts: list[int]) -> Ballots:
    sheet, names = layout.sheet, {column: layout.title(column) for column in columns}
    # A form's grid question heads each column with the question, and the entry in brackets.
    short = {column: re.sub(r"^[^\[]* \[(.+)\]$", r"\1", names[column]) for column in columns}
    names = short if len(set(short.values())) == len(columns) else names
    # An entry that nobody ranks is still an entry.
    ballots: Ballots = [(sheet.place(layout.header or 0), (tuple(names.values()),), 0)]
    for r in layout.rows:
        found = {c: _RANK.fullmatch(sheet.rows[r][c]) for c in columns if sheet.rows[r][c]}
        ranks = {c: int(rank[1]) if rank else sheet.number(r, c) for c, rank in found.items()}
        if wrong := [c for c in ranks if not 1 <= ranks[c] <= len(columns)]:
            fault = f"a ballot needs a rank from 1 to {len(columns)}. Else give --kind."
            raise sheet.fault(fault, r, wrong[0])
        groups = groupby(sorted(ranks, key=ranks.__getitem__), key=ranks.__getitem__)
        ballot = tuple(tuple(names[c] for c in group) for _, group in groups)
        ballots.append((sheet.place(r), ballot, _voters_at(sheet, r, *counts) if counts else 1))
    return ballots


def _voters_at(sheet: Sheet, row: int, column: int) -> Exact:
    """Their number, or their share such as 40% or 0.4."""
    share = re.fullmatch(r"[0-9.,]+ ?%|0[.,][0-9]+", sheet.rows[row][column])
    return sheet.number(row, column) if share else count_at(sheet, row, column)


def _written(layout: Layout, columns: list[int], counts: list[int]) -> Ballots:
    sheet, lines, ballots = layout.sheet, [], []
    for r in layout.rows:
        parts = [sheet.rows[r][c] for c in columns if sheet.rows[r][c]]
        joint = " " if sheet.delimiter == " " else ", " if any(map(_ABOVE.search, parts)) else " > "
        line = ASIDE.sub("", joint.join(parts))
        lines.append((line, _voters_at(sheet, r, *counts)) if counts else _counted(line))
    between = _between_places({ranking for ranking, _ in lines})
    for row, (ranking, count) in zip(layout.rows, lines, strict=True):
        ballot = _ballot(re.split(between, ranking))
        ballots.append((sheet.place(row), ballot, count))
        if not all(name and "," not in name[-1] for group in ballot for name in group):
            raise sheet.fault(f"a name is missing in {quoted(ranking)}", row)
    return ballots


def _between_places(rankings: set[str]) -> str:
    """The pattern that parts one place from the next, in all of these rankings."""
    text = "".join(rankings)
    if _ABOVE.search(text):
        return "[>\u227b]+"
    if re.search("[,;]", text):
        return "[,;]"
    # Each letter is an entry, unless they spell words, which use more letters than any one has.
    small_letters = text.islower() and len(set(text)) == max(map(len, rankings))
    return r"(?<=.)(?=.)" if text.isalpha() and (text.isupper() or small_letters) else r"\s+"


def _counted(line: str) -> tuple[str, Exact]:
    if first := _COUNT_FIRST.fullmatch(line):
        return first[2], parse_number(first[1])
    last = _COUNT_LAST.fullmatch(line) or re.fullmatch(r"([A-Z]+) +([0-9]{1,15})", line)
    return (last[1], parse_number(last[2])) if last else (line, 1)
