"""Ranked ballots: written out as `3: A > B = C`, as names across a row, or as ranks under names."""

import math
import re
from itertools import groupby

from nashcheck.games.errors import FormatError
from nashcheck.games.support.text import quoted
from nashcheck.games.tables.numerals import Exact, is_number, parse_number
from nashcheck.games.tables.records import heading
from nashcheck.games.tables.sheet import Sheet

from .cell_numbers import count_at, number_at
from .contest import Ballot, Contest, contest_of_ballots
from .match_columns import COUNT_TITLE, GOALS, ORDINALS, RANK_TITLE

Ballots = list[tuple[str, Ballot, Exact]]

_VOTER = re.compile(
    r"(voter|ballot|respondent|judge)( id| no| name| number)?|id|#|name|timestamp|unnamed 0"
)
_VOTERS = r"([0-9]{1,3}(?:\.[0-9]{1,6})? ?%|0\.[0-9]{1,9}|[0-9]{1,15})"
_COUNT_FIRST = re.compile(_VOTERS + r"(?:\s*[:*\u00d7]\s*|\s*x\s+|\s+(?![\s>=]))(.+)", re.S)
_COUNT_LAST = re.compile(r"(.+?)(?:\s*[:*\u00d7]\s*|\s+x\s*)" + _VOTERS, re.S)
_RANK = re.compile(r"([1-9][0-9]{0,2})(?:[.,]0*|(?:st|nd|rd|th)(?: choice| place)?)?", re.I)
_LETTERS = re.compile(r"[A-Z]{2,26}|[a-z]{2,26}")
_ABOVE = re.compile(r"[>\u227b]+")


def is_ballot(cell: str) -> bool:
    ranking = _counted(cell)[0]
    letters = ranking.isupper() and _is_letters(ranking)
    return letters or bool(_ABOVE.search(ranking)) or (len(ranking) == 1 and ranking.isalpha())


def read_ballots(sheet: Sheet, rows: list[int], forced: bool) -> Contest | None:
    """None where the sheet does not hold ballots."""
    cells, notes = sheet.rows, []
    columns = [c for c in range(len(cells[0])) if any(cells[r][c] for r in rows)]
    titles = {c: heading(cells[rows[0]][c]) for c in columns}
    counts = [c for c in columns if re.fullmatch(COUNT_TITLE, titles[c])]
    # A capital N is an entry, and a column headed "votes" may hold the ballots themselves.
    counts = [c for c in counts if cells[rows[0]][c] != "N" and _is_numeric(sheet, rows[1:], c)]
    ranked = [c for c in columns if RANK_TITLE.fullmatch(titles[c]) and c not in counts]
    if counts or ranked or _holds_ranks(sheet, rows, columns):
        head, rows = rows[0], rows[1:]
        if not rows:
            raise FormatError(f"{sheet.name} has a header and no ballots")
        others = [c for c in columns if c not in counts]
        voters = [c for c in others if _VOTER.fullmatch(titles[c]) or (not titles[c] and c == 0)]
        columns = [c for c in others if c not in voters]
        if ranked := [c for c in ranked if not _is_numeric(sheet, rows, c)]:
            # An unquoted ballot runs on into columns that have no title.
            columns = sorted(ranked, key=lambda c: _ordinal(titles[c]))
            columns += [c for c in others if c > max(ranked) and not titles[c]]
        for c in sorted(set(others) - set(columns)):
            notes.append(f"{sheet.place(head, c)} heads no ranking: left out.")
        if _holds_ranks(sheet, [head, *rows], columns):
            notes.append("Each row is read as a ballot that gives the ranks, with 1 for the best.")
            return contest_of_ballots(sheet.name, _ranks(sheet, head, rows, columns, counts), notes)
    elif len(columns) > 1 and sheet.delimiter != " ":
        numeric = [c for c in columns if _is_numeric(sheet, rows, c)]
        counts = numeric if numeric in (columns[:1], columns[-1:]) else []
        columns = [c for c in columns if c not in counts]
        if len(columns) > 1 and not any(_counted(cells[r][columns[0]])[1] != 1 for r in rows):
            # Words that no other row has are titles that are not known.
            below = {cells[r][c] for r in rows[1:] for c in columns}
            if not forced and below.isdisjoint(filter(None, (cells[rows[0]][c] for c in columns))):
                return None
            notes.append("There is no header, so each row is read as a ballot, first choice first.")
    ballots = _written(sheet, rows, columns, counts)
    named = [name for _, ballot, _ in ballots for group in ballot for name in group]
    written_out = any(_ABOVE.search(cells[r][c]) for r in rows for c in columns)
    figures = any(is_number(name) or GOALS.fullmatch(name) for name in set(named))
    unlike = len(named) == len(ballots) or (figures and not written_out)
    return None if unlike and not forced else contest_of_ballots(sheet.name, ballots, notes)


def _is_numeric(sheet: Sheet, rows: list[int], column: int) -> bool:
    return 2 * sum(is_number(sheet.rows[r][column]) for r in rows) > len(rows)


def _ordinal(title: str) -> float:
    if digits := re.search("[0-9]{1,9}", title):
        return int(digits[0])
    word = title.split()[0]
    return ORDINALS.index(word) + 1 if word in ORDINALS else math.inf


def _holds_ranks(sheet: Sheet, rows: list[int], columns: list[int]) -> bool:
    """Whether names head columns of small whole numbers."""
    head, *body = (sheet.rows[r] for r in rows)
    named = [c for c in columns if head[c] and not re.fullmatch(COUNT_TITLE, heading(head[c]))]
    named = [c for c in named if not _VOTER.fullmatch(heading(head[c]))]
    texts = [row[c] for row in body for c in named if row[c]]
    ranks = sum(bool(_RANK.fullmatch(text)) for text in texts)
    return (
        len(named) > 1 and 4 * ranks > 3 * len(texts) and not any(is_number(head[c]) for c in named)
    )


def _ranks(
    sheet: Sheet, head: int, rows: list[int], columns: list[int], counts: list[int]
) -> Ballots:
    # A form's grid question heads each column with the question, and the entry in brackets.
    names = [re.sub(r"^[^\[]* \[(.+)\]$", r"\1", title) for title in sheet.rows[head]]
    if len({names[c] for c in columns}) < len(columns):
        names = sheet.rows[head]
    # An entry that nobody ranks is still an entry.
    ballots: Ballots = [(sheet.place(head), (tuple(names[c] for c in columns),), 0)]
    for r in rows:
        given = sorted((_rank_at(sheet, r, c), c) for c in columns if sheet.rows[r][c])
        for rank, c in given:
            if not 1 <= rank <= len(columns) or not names[c]:
                raise FormatError(
                    f"{sheet.place(r, c)}: read as ballots, this must be a rank from 1 to "
                    f"{len(columns)} under a name. A table needs its names down the side too."
                )
        groups = groupby(given, key=lambda each: each[0])
        ballot = tuple(tuple(names[c] for _, c in group) for _, group in groups)
        ballots.append((sheet.place(r), ballot, _voters_at(sheet, r, counts[0]) if counts else 1))
    return ballots


def _rank_at(sheet: Sheet, row: int, column: int) -> Exact:
    rank = _RANK.fullmatch(sheet.rows[row][column])
    return int(rank[1]) if rank else number_at(sheet, row, column)


def _voters_at(sheet: Sheet, row: int, column: int) -> Exact:
    """Their number, or their share such as 40% or 0.4."""
    if re.fullmatch(r"[0-9.,]+ ?%|0[.,][0-9]+", sheet.rows[row][column]):
        return number_at(sheet, row, column)
    return count_at(sheet, row, column)


def _written(sheet: Sheet, rows: list[int], columns: list[int], counts: list[int]) -> Ballots:
    lines = []
    for r in rows:
        parts = [sheet.rows[r][c] for c in columns if sheet.rows[r][c]]
        if not parts:
            raise FormatError(f"{sheet.place(r)}: the ballot is empty")
        spaced = sheet.delimiter == " " or any(map(_ABOVE.search, parts))
        line = (" " if sheet.delimiter == " " else ", " if spaced else " > ").join(parts)
        lines.append((line, _voters_at(sheet, r, counts[0])) if counts else _counted(line))
    rankings = {ranking for ranking, _ in lines}
    if any(map(_ABOVE.search, rankings)):
        mark = _ABOVE.pattern
    elif all(len(each) == 1 or _is_letters(each) for each in rankings):
        mark = r"(?<=.)(?=.)"
    else:
        mark = r"[,;]" if any(re.search("[,;]", each) for each in rankings) else r"\s+"
    ballots = []
    for r, (ranking, count) in zip(rows, lines, strict=True):
        ballot = tuple(
            tuple(name.strip() for name in group.split("=")) for group in re.split(mark, ranking)
        )
        if not all(name and "," not in name[-1] for group in ballot for name in group):
            raise FormatError(f"{sheet.place(r)}: a name is missing in {quoted(ranking)}")
        ballots.append((sheet.place(r), ballot, count))
    return ballots


def _counted(line: str) -> tuple[str, Exact]:
    if first := _COUNT_FIRST.fullmatch(line):
        return first[2], parse_number(first[1])
    if last := _COUNT_LAST.fullmatch(line) or re.fullmatch(r"([A-Z]+) +([0-9]{1,15})", line):
        return last[1], parse_number(last[2])
    return line, 1


def _is_letters(text: str) -> bool:
    return bool(_LETTERS.fullmatch(text))
