"""Ballots of numbers under the entries' names, or beside them: ranks, scores or orders."""

import re
from itertools import groupby

from nashcheck.support.errors import FormatError
from nashcheck.support.tables.layout import Layout, all_differ
from nashcheck.support.tables.numerals import Exact, is_number, values_of
from nashcheck.support.tables.readings import Doubt, Ways
from nashcheck.support.tables.sheet import Sheet

from .cells import BLANK, RANK, as_kinds
from .contest import Ballot, Ballots

# The row and the column of each of one voter's grades.
Spots = list[tuple[int, int]]

QUESTION = re.compile(r"^(?P<question>[^\[]*\s|)\[(?P<entry>.+)\]$")
IN_ROWS: Ways = {"with a ballot in each row": {"labels": "columns"}}
IN_COLUMNS: Ways = {"with a ballot in each column": {"labels": "rows"}}


def is_grade(text: str) -> bool:
    return is_number(text.rpartition(":")[2]) or bool(RANK.fullmatch(text))


def graded_ballots(
    table: Layout, columns: list[int], voters: list[Exact], other_columns: int, of_voters: bool
) -> Ballots:
    """Nothing, unless the `columns` look like ranks, or the rows are known `of_voters`."""
    sheet, told = table.sheet, table.options
    for at, row in enumerate(table.rows):  # as in 6:5,3,0
        cells = sheet.rows[row]
        if counted := re.fullmatch(r"(\d{1,15}) ?: ?(.*)", cells[table.columns[0]]):
            voters[at], cells[table.columns[0]] = int(counted[1]), counted[2]
            of_voters = True
    side = max((column for column in table.columns if column < columns[0]), default=columns[0])
    across = [[(row, column) for column in columns] for row in table.rows]
    down = [[(row, column) for row in table.rows] for column in columns if column != side]
    strict = all(_are_ranks(sheet, line, ties=False) for line in across)
    titles = {table.title(column).lower() for column in columns}
    if not strict and (titles >= {"w", "l"} or titles >= {"wins", "losses"}):
        raise sheet.fault("standings do not tell who beat whom", table.lines[0])
    if told.labels == "rows":
        table.labels = side
        return _ballots(table, table.column(side), down, [1] * len(down))
    if not told.kind:
        _doubt_orders(table, across)
    # Each row may be an entry, if it has a label of its own.
    labelled = len(across) > 1 and all_differ(table.column(side))
    if labelled and not (of_voters or strict or told.labels):
        scored = told.kind == "scores" and side < columns[0]
        if scored or all(_are_ranks(sheet, line) for line in down):
            raise table.doubt("the voters may be the rows or the columns", IN_ROWS | IN_COLUMNS)
    if other_columns > 1:  # Beside two names, a few small numbers may be the scores of a match.
        shown = strict and len(columns) > 2
    else:
        shown = of_voters or _look_like_ranks(sheet, across)
    if not shown and not told.kind:
        return []
    names = [QUESTION.sub(r"\g<entry>", table.title(column)) for column in columns]
    return _ballots(table, names, across, voters)


def _doubt_orders(table: Layout, lines: list[Spots]) -> None:
    """Short rows that all start at the left, such as `4,1` under five names, may list entries."""
    sheet, entries = table.sheet, len(lines[0])
    orders = [_order(sheet, line) for line in lines]
    if None in orders or all(_are_ranks(sheet, line) for line in lines):
        return
    ways = as_kinds("orders")
    if all(len(order) >= entries - 1 for order in orders if order):
        ways |= as_kinds("ballots")  # Only the last entry lacks ranks, and it may have withdrawn.
    cause = f"{sheet.place(table.rows[0])}: these may be the numbers of entries, and not ranks"
    raise Doubt(cause, ways, every_row_fits=True)


def _order(sheet: Sheet, line: Spots) -> list[int] | None:
    """The different entries that a line lists, by their numbers from 1. None if it is no list."""
    texts = [sheet.rows[row][column] for row, column in line]
    while texts and BLANK.fullmatch(texts[-1]):
        texts.pop()
    numbers = {str(number): number for number in range(1, len(line) + 1)}
    if len(numbers.keys() & texts) < len(texts):
        return None
    return [numbers[text] for text in texts]


def _look_like_ranks(sheet: Sheet, lines: list[Spots]) -> bool:
    places = {str(place) for place in range(1, len(lines[0]) + 1)}
    if all(sheet.rows[row][column] in places for line in lines for row, column in line):
        return True
    return 2 * sum(_are_ranks(sheet, line) for line in lines) >= len(lines)


def _are_ranks(sheet: Sheet, line: Spots, ties: bool = True) -> bool:
    """Such as 1, 2, 3 in any order, or with ties 1, 1, 2 or 1, 1, 3."""
    texts = (sheet.rows[row][column] for row, column in line)
    ranks = values_of(_digits(text) for text in texts if not BLANK.fullmatch(text))
    if ranks is None:
        return False
    if not ties:
        return sorted(ranks) == list(range(1, len(ranks) + 1))
    return all(rank in range(1, place + 1) for place, rank in enumerate(sorted(ranks), 1))


def _digits(text: str) -> str:
    rank = RANK.fullmatch(text)
    return rank[1] if rank else text


def _ballots(table: Layout, names: list[str], lines: list[Spots], voters: list[Exact]) -> Ballots:
    # An entry that nobody ranks is still an entry.
    ballots: Ballots = [(table.sheet.place(table.lines[0]), (tuple(names),), 0)]
    for line, count in zip(lines, voters, strict=True):
        ballots.append((table.sheet.place(*line[0]), _ballot(table.sheet, names, line), count))
    return ballots


def _ballot(sheet: Sheet, names: list[str], line: Spots) -> Ballot:
    kind, place = sheet.options.kind, sheet.place(*line[0])
    if kind == "orders":
        if (order := _order(sheet, line)) is None:
            raise FormatError(f"{place}: an order lists different numbers from 1 to {len(names)}")
        return tuple((names[number - 1],) for number in order)
    graded: list[tuple[Exact, str]] = []
    for name, (row, column) in zip(names, line, strict=True):
        text = sheet.rows[row][column]
        if rank := RANK.fullmatch(text):
            graded.append((int(rank[1]), name))
        elif not BLANK.fullmatch(text):
            graded.append((sheet.number(row, column), name))
    if kind != "scores" and not all(1 <= grade <= len(names) for grade, _ in graded):
        raise Doubt(f"{place}: a ballot's ranks lie from 1 to {len(names)}", as_kinds("scores"))
    if not kind and not _are_ranks(sheet, line):
        raise Doubt(f"{place}: the ballot's ranks have a gap", as_kinds("ballots", "scores"))
    groups = groupby(sorted(graded, reverse=kind == "scores"), key=lambda pair: pair[0])
    return tuple(tuple(name for _, name in group) for _, group in groups)
