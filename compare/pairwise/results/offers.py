"""Where nothing says what a table's rows are, the few options that its cells make plausible."""

import re
from itertools import combinations, permutations
from statistics import fmean

from nashcheck.support.tables.layout import Layout, all_differ, counts_up, heading
from nashcheck.support.tables.numerals import is_number, values_of
from nashcheck.support.tables.readings import Ways

from .cells import KIND_WORDS, WORDS, as_kinds, holds, is_figure, score_in
from .contest import VOTES
from .grades import IN_COLUMNS
from .roles import offer, titled_ways

# A sample of each column's cells.
Columns = dict[int, list[str]]

_ROWS, _COLUMNS = 1000, 30  # of the sample
_NARROW = 6  # columns
_MOST_RESULTS = 2
_HIGHEST_SCORE = 100
# In so many rows, it is no accident that a column shares no name, or always goes with a name.
_TELLING_ROWS = 8
_VOTER = re.compile(r"\b(voter|ballot|respondent)\b")


def offers_for(table: Layout, listed: bool) -> Ways:
    """The titles of a `listed` table have said what its columns are."""
    told = table.options
    sample = Layout(table.sheet, table.header, table.rows[:_ROWS], table.columns[:_COLUMNS])
    of_ballots = {} if told.kind else _ballot_offers(sample)
    said_votes = told.kind in VOTES or told.labels == "rows"
    if told.columns or listed or said_votes or _are_orders(sample) or _has_voters(sample):
        return of_ballots
    columns = {column: sample.column(column) for column in sample.columns}
    columns = {c: texts for c, texts in columns.items() if len(texts) < 4 or not counts_up(texts)}
    worded = [column for column in columns if not holds(sample, column, is_figure)]
    sides = _sides(sample, columns, worded)
    if not sides:
        return of_ballots
    naming = {*sides, *_identifiers(sample, sides, columns)}
    others = {column: texts for column, texts in columns.items() if column not in naming}
    by_scores = _score_offers(sample, sides, others)
    if spelt := _spelt_results(sample, sides, others):
        return _offers(sample, sides, [[column] for column in spelt]) | by_scores
    if by_scores and sides[0] in worded:
        return by_scores
    return of_ballots | by_scores | _last_offers(sample, sides, others, worded)


def _ballot_offers(table: Layout) -> Ways:
    """For rows of names alone, or of figures."""
    label, *rest = table.filled(table.rows[0]) or [""]
    has_sides = titled_ways([*table.titles(), "result"])
    if len(rest) < 2 or has_sides:
        return {}
    if not any(map(is_figure, rest)):
        return _name_ballot_offers(table)
    if not all(map(is_figure, rest)):
        return {}
    if table.header is None:
        return as_kinds("ballots") | IN_COLUMNS
    ways = as_kinds("scores") if max(values_of(rest) or [0]) <= _HIGHEST_SCORE else {}
    if not is_figure(label):
        ways["with every label an entry"] = {"labels": "both"}
    return ways


def _name_ballot_offers(table: Layout) -> Ways:
    """A ballot's places share their names. A column that shares none may be a voter's district."""
    worded = [column for column in table.columns if not holds(table, column, is_figure)]
    if len(table.columns) - len(worded) > 1:
        return {}
    names = {column: set(table.column(column)) - {""} for column in worded}
    places = [c for c in worded if any(names[c] & names[other] for other in worded if other != c)]
    strays = [column for column in worded if names[column] and column not in places]
    varied = any(len(names[column]) > 1 for column in strays)
    ways = {} if varied and len(table.rows) >= _TELLING_ROWS else as_kinds("ballots")
    # Two names in a row are a match, unless a voter chose them.
    if strays and len(places) >= (2 if _has_voters(table) else 3):
        kept = table.sheet.numbered([column for column in table.columns if column not in strays])
        words = f"{KIND_WORDS['ballots']}, from the columns that share names"
        ways[words] = {"columns": kept, "kind": "ballots"}
    return ways


def _has_voters(table: Layout) -> bool:
    """Whether a title says that each row is another voter's."""
    titled = (column for column in table.columns if _VOTER.search(heading(table.title(column))))
    return any(all_differ(table.column(column)) for column in titled)


def _identifiers(table: Layout, sides: list[int], columns: Columns) -> set[int]:
    """Columns that describe an entry, as its number or its seed does, and tell of no match."""
    found = {column for column in columns if "id" in heading(table.title(column)).split()}
    names = [*columns[sides[0]], *columns[sides[1]]]
    if len(table.rows) >= max(_TELLING_ROWS, len(set(names))) and len(set(names)) > 2:
        for a, b in permutations(columns, 2):
            if len(set(zip(names, columns[a] + columns[b], strict=True))) == len(set(names)):
                found |= {a, b}
    return found


def _are_orders(table: Layout) -> bool:
    """Whether each row, or each column, holds a number and then the same three names or more."""
    across = [table.row(row) for row in table.rows]
    for lines in (across, zip(*across, strict=True)):
        orders = {tuple(sorted(line[1:])) for line in lines}
        if table.header is None and len(orders) == 1 and len(set(*orders)) > 2:
            return True
    return False


def _sides(table: Layout, columns: Columns, worded: list[int]) -> list[int]:
    """The two columns of names. These never meet themselves, and stand on both sides."""

    def shared(pair: list[int]) -> int:
        return len(set(columns[pair[0]]) & set(columns[pair[1]]))

    filled = [column for column in columns if all(columns[column])]
    apart = [
        [a, b]
        for a, b in combinations(filled, 2)
        if not any(map(str.__eq__, columns[a], columns[b]))
    ]
    of_words = [pair for pair in apart if set(pair) <= set(worded)]
    if sharing := list(filter(shared, of_words)):
        return max(sharing, key=shared)
    # Names that keep to one side, and numbers as names, are seen only in a narrow table.
    if len(columns) > _NARROW:
        return []
    if of_words:
        with_result = [pair for pair in of_words if _spelt_results(table, pair, columns)]
        return (with_result or of_words)[-1]
    return max(filter(shared, apart), key=lambda pair: min(shared(pair), 2), default=[])


def _spelt_results(table: Layout, sides: list[int], columns: Columns) -> list[int]:
    """The columns that mostly hold a score, a word such as `won`, or a side's title or name."""
    words = set(WORDS).union(*(heading(table.title(side)).split() for side in sides))
    pairs = list(zip(*map(table.column, sides), strict=True))
    found = []
    for column, texts in columns.items():
        if column not in sides and not holds(table, column, is_number):
            given = [(t, pair) for t, pair in zip(texts, pairs, strict=True) if t]
            known = words | {"h", "a"} if "H" in texts else words
            fitting = [t for t, pair in given if t in pair or t.lower() in known or score_in(t)]
            if 2 * len(fitting) > len(given):
                found.append(column)
    return found


def _score_offers(table: Layout, sides: list[int], others: Columns) -> Ways:
    """Two scores stand together, or each in the same place beside its name."""
    numeric = [column for column in others if holds(table, column, is_number)]
    beside = [(a, b) for a, b in combinations(numeric, 2) if b - a in (1, sides[1] - sides[0])]
    scores = [[a, b] for a, b in beside if b > sides[0] and _are_alike(others[a], others[b])]
    scores.sort(key=lambda pair: abs(sum(pair) - sum(sides)))
    rates = [[a, b] for a, b in scores if _are_rates(others[a], others[b])]
    scores = [pair for pair in scores if pair not in rates]
    ways = _offers(table, sides, scores)
    for pair in rates[:_MOST_RESULTS]:
        ways |= offer(table, sides + pair, "rates")
    pairs = list(zip(*map(table.column, sides), strict=True))
    if scores and len(set(pairs)) == len(pairs):  # Each row may hold a pair's totals.
        for kind in ("counts", "rates"):
            ways |= offer(table, sides + scores[0], kind)
    return ways


def _last_offers(table: Layout, sides: list[int], others: Columns, worded: list[int]) -> Ways:
    """One number may be the result, or one side the winner."""
    numeric = [column for column in others if holds(table, column, is_number)]
    if titled := [column for column in numeric if titled_ways(["a", "b", table.title(column)])]:
        numeric = titled
    elif len(numeric) > 1:  # Then a result takes few values, or is no whole number.
        numeric = [
            c for c in numeric if len(set(others[c])) < 4 or not "".join(others[c]).isdigit()
        ]
    ways = _offers(table, sides, [[column] for column in numeric])
    if numeric and set(others[numeric[0]]) - {""} <= {"0", "1"}:
        ways |= offer(table, sides + numeric[:1], "winners")
    names = {name for side in sides for name in table.column(side)}
    third_name = any(names.intersection(others[column]) for column in others if column in worded)
    if not third_name and not titled and not titled_ways([*map(table.title, sides), "result"]):
        ways |= offer(table, sides) | offer(table, sides[::-1])
    return ways


def _offers(table: Layout, sides: list[int], results: list[list[int]]) -> Ways:
    ways: Ways = {}
    for columns in results[:_MOST_RESULTS]:
        ways |= offer(table, sides + columns)
    return ways


def _are_rates(first: list[str], second: list[str]) -> bool:
    """Percentages, or shares of 1. One game's points are shares too, but only 0, 1/2 and 1."""
    rows = [values_of(row) for row in zip(first, second, strict=True)]
    numbers = [row for row in rows if row]
    if len(numbers) > 2 and all(99 <= a + b <= 101 for a, b in numbers):
        return True
    are_shares = all(a >= 0 and b >= 0 and a + b <= 1.01 for a, b in numbers)
    return are_shares and any(2 * number % 1 for row in numbers for number in row)


def _are_alike(first: list[str], second: list[str]) -> bool:
    """Both sides' scores are of about one size, and less than a year's number."""
    numbers = (values_of(filter(is_number, texts)) or [0] for texts in (first, second))
    less, more = sorted(map(fmean, numbers))
    return more <= min(3 * less + 1, 1000)
