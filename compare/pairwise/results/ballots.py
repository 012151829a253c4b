"""Ballots: written out, as names across a row or down a column, or as ranks or scores."""

import re

from nashcheck.support.tables.layout import Layout, counts_up, heading, titled
from nashcheck.support.tables.numerals import Exact, is_number, parse_number
from nashcheck.support.tables.readings import Hint, Ways
from nashcheck.support.tables.sheet import Sheet
from nashcheck.support.text import quoted

from .cells import MISSING, VOTERS_CORNER, count_at, holds, is_figure, is_result
from .contest import Ballot, Ballots, Contest, contest_of_ballots
from .grades import IN_COLUMNS, IN_ROWS, QUESTION, graded_ballots, is_grade

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_NTH = rf"(?:\d+ ?(?:st|nd|rd|th)|{'|'.join(_ORDINALS)}|tenth|last)"
_TITLES = {
    "count": r"counts?|times|n|weight|freq(uency)?|number|votes|voters|ballots",
    "voter": r"(voter|respondent|judge)( \w+)?|ballot (id|no)|timestamp",
    "index": r"id|#|unnamed 0",
    "order": r"(ballot|ranking|order|vote|preference)s?",
    "place": rf"(rank|choice|pref|preference|place) \d+|{_NTH}"
    rf"|(.* )?{_NTH} (choice|place|preference)( .*)?",
}
_VOTERS = r"(?P<voters>[0-9]{1,3}(?:\.[0-9]{1,6})? ?%|0\.[0-9]{1,9}|[0-9]{1,15})"
_COUNTED = [
    re.compile(_VOTERS + r"(?:\s*[:*\u00d7]\s*|\s*x\s+|\s+(?![\s>=]))(?P<order>.+)"),
    re.compile(r"(?P<order>.*[^\s>=])(?:\s*[:*\u00d7]\s*|\s+x\s*)" + _VOTERS),
    re.compile(r"(?P<order>[A-Z]+) +" + _VOTERS),
]
_ABOVE = re.compile(r"[>\u227b]+(?!=| ?[0-9]*[.%])")
_UNMARKED = ("-", "skipped", "undervote")
_FORMS: dict[str | None, str] = {"scores": "as scores", "orders": "listed by number"}


def titles_ballots(sheet: Sheet, row: int) -> bool:
    """Whether a row holds titles such as `votes,1st,2nd`, and is no ballot such as `1st,2nd`."""
    cells, below = sheet.rows[row], sheet.rows[row : row + 2][-1]
    if heading(cells[0]) in VOTERS_CORNER and any(cells[1:]):
        return True
    found = titled(cells, _TITLES)
    places = [column for column in found.get("place", []) if below[column] not in cells]
    most_are_known = 2 * sum(map(len, found.values())) >= sum(map(bool, cells))
    titles = len(places) > 1 or ("order" in found and most_are_known)
    return titles and not any(map(is_number, cells))


def is_written_ballot(text: str) -> bool:
    """Such as `A > B`, or one that starts `3: A`."""
    return bool(_ABOVE.search(text) or re.match(r"\d+ ?:(?! ?\d)", text))


def read_schedule(table: Layout) -> Contest | None:
    """A preference schedule, as textbooks print it: a ballot in each column, under its voters."""
    told, cells = table.options.labels, table.sheet.rows
    head, *rows = table.lines
    first, *others = table.columns
    side = [heading(cells[row][first]) for row in rows[:100]]
    worded = all(re.fullmatch(_TITLES["place"], text) for text in side)
    has_places = worded or (counts_up(side) and not cells[head][first].isdigit())
    ballots: Ballots = []
    for column in others if has_places else table.columns:
        voters = re.fullmatch(r"(?i)(\d{1,15})( voters?| votes?| ballots?)?", cells[head][column])
        if not voters:
            return None
        names = [cells[row][column] for row in rows if cells[row][column]]
        if len(names) < 2 or (not worded and not told and any(map(is_result, names))):
            return None
        ballots.append((table.sheet.place(head, column), _ballot(names), int(voters[1])))
    if len(ballots) < 2 or told not in (None, "rows"):
        return None
    if counts_up(table.filled(head)) and not told:
        raise table.doubt("these may be places, or numbers of voters", IN_ROWS | IN_COLUMNS, head)
    return _contest(table, ballots, "one in each column")


def read_ballots(table: Layout) -> Contest | None:
    """None where nothing shows that the rows are ballots."""
    _keep_one_question(table)
    found = _roles(table)
    figured = [column for column in table.columns if holds(table, column, is_grade)]
    # A column headed "votes" may hold the ballots themselves, and a capital N is an entry.
    counts = [column for column in found["count"] if table.title(column) != "N"][:1]
    orders = found["order"] or ([] if found["place"] else counts)
    orders = [column for column in orders if column not in figured]
    counts = [column for column in counts if column not in orders]
    if places := found["place"] + orders:
        return _in_rows(table, _in_order(table, places), counts, titled=True)
    of_voters = bool(counts or found["voter"])
    columns = [c for c in table.columns if c not in counts + found["voter"] + found["index"]]
    if not columns:
        return None
    # A first column may number the rows, further than any rank goes.
    numbered = table.title(columns[0]) and counts_up(table.column(columns[0]))
    if numbered and 2 < len(columns) < len(table.rows):
        del columns[0]
        of_voters = True
    graded = [c for c in columns if table.title(c) and (c in figured or not any(table.column(c)))]
    if len(graded) < 2:
        return _in_rows(table, columns, counts, titled=False)
    voters = [_voters_at(table, row, counts[0]) if counts else 1 for row in table.rows]
    ballots = graded_ballots(table, graded, voters, len(columns) - len(graded), of_voters)
    if not ballots:
        return None
    table.keep(counts + graded)
    return _contest(table, ballots, _FORMS.get(table.options.kind, "with 1 for the best"))


def _keep_one_question(table: Layout) -> None:
    """A form's grid heads each column with its question, and an entry or a place in brackets."""
    questions: dict[str, list[int]] = {}
    for column in table.columns:
        if found := QUESTION.fullmatch(table.title(column)):
            questions.setdefault(found["question"], []).append(column)
    grids = [columns for columns in questions.values() if len(columns) > 1]
    if len(grids) > 1:
        kind = table.options.kind or "ballots"
        ways: Ways = {
            f"from question {number}": {"columns": table.sheet.numbered(columns), "kind": kind}
            for number, columns in enumerate(grids, 1)
        }
        raise Hint(f"{table.sheet.place(table.lines[0])}: the form has several questions", ways)
    if grids and not table.options.columns:
        table.keep(grids[0])


def _roles(table: Layout) -> dict[str, list[int]]:
    """The columns of each. One word such as `second` is no title of a place."""
    found = titled([QUESTION.sub(r"\g<entry>", title) for title in table.titles()], _TITLES)
    if len(found.get("place", [])) == 1 and "count" not in found:
        del found["place"]
    return {role: [table.columns[at] for at in found.get(role, [])] for role in _TITLES}


def _in_order(table: Layout, places: list[int]) -> list[int]:
    """The columns from first place to last. An unquoted ballot runs on into untitled ones."""
    by_place = {_place(heading(table.title(column))): column for column in places}
    if len(by_place) < len(places):
        raise table.sheet.fault("a place has two columns. Give --columns", table.lines[0])
    untitled = [c for c in table.columns if c > max(places) and not table.title(c)]
    return [by_place[place] for place in sorted(by_place)] + untitled


def _place(title: str) -> float:
    """`District 2 1st choice` and `1st place 5 points` are both 1."""
    found = re.findall(rf"\b{_NTH}\b|\d+$", title)
    nth = found[-1] if found else "last"
    if nth in _ORDINALS:
        return _ORDINALS.index(nth) + 1
    return float(re.sub(r"\D", "", nth) or "inf")


def _in_rows(table: Layout, columns: list[int], counts: list[int], titled: bool) -> Contest | None:
    """With no titles, `>` shows ballots, and so does a row that ranks every name."""
    kind = table.options.kind
    guessed = [] if titled or counts else _untitled_count(table, columns)
    counts = counts + guessed
    columns = [column for column in columns if column not in guessed]
    said = titled or kind or any(_ABOVE.search("\t".join(table.column(c))) for c in columns)
    if not said and (table.header is not None or len(table.rows) < 2):
        return None
    ballots = _written(table, columns, counted=bool(counts))
    if not said:
        ranked = [[name for group in ballot for name in group] for _, ballot, _ in ballots]
        names = {name for line in ranked for name in line}
        if any(map(is_figure, names)) or not 1 < len(names) <= max(map(len, ranked)):
            return None
    if guessed and not kind and (table.header is not None or counts_up(table.column(*guessed))):
        ways: Ways = {
            "with these as the numbers of voters": {"kind": "ballots"},
            "without them": {"kind": "ballots", "columns": table.sheet.numbered(columns)},
        }
        raise table.doubt("a column of numbers may count the voters, or name them", ways)
    if counts:
        voters = (_voters_at(table, row, counts[0]) for row in table.rows)
        ballots = [(place, ballot, next(voters)) for place, ballot, _ in ballots]
    table.keep(counts + columns)
    return _contest(table, ballots, "one in each row")


def _untitled_count(table: Layout, columns: list[int]) -> list[int]:
    """Numbers at one end of the rows, which are none of the names."""
    if len(columns) < 2 or table.sheet.delimiter == " ":
        return []
    for column in (columns[0], columns[-1]):
        own = set(table.column(column))
        names = {name for other in columns if other != column for name in table.column(other)}
        apart = len(names) == len(columns) - 1 or names.isdisjoint(own)
        varied = len(own) > 1 or not all(map(is_number, names))
        if apart and varied and holds(table, column, is_number):
            return [column]
    return []


def _voters_at(table: Layout, row: int, column: int) -> Exact:
    """Their number, or their share such as 40% or 0.4."""
    share = re.fullmatch(r"[0-9.,]+ ?%|0[.,][0-9]+", table.sheet.rows[row][column])
    return table.sheet.number(row, column) if share else count_at(table.sheet, row, column)


def _written(table: Layout, columns: list[int], counted: bool) -> Ballots:
    """Each row's ballot, with its voters unless they are `counted` in another column."""
    sheet = table.sheet
    lines = {row: _line(sheet, row, columns) for row in table.rows}
    # A number may start a name, as in 1860 Munich, if a later place has that name too.
    later = {name.strip() for line in lines.values() for name in _ABOVE.split(line)[1:]}
    orders: dict[int, tuple[str, Exact]] = {}
    for row, line in lines.items():
        starts_with_name = line[:1].isdigit() and line.split(">")[0].strip() in later
        orders[row] = (line, 1) if counted or starts_with_name else _counted(line)
    between = _between_places("".join({order for order, _ in orders.values()}))
    ballots = []
    for row, (order, voters) in orders.items():
        is_prose = later and order == lines[row] and " " in order and not _ABOVE.search(order)
        if (is_prose and order not in later) or re.match(r".*<|\d\S*:", order):
            raise sheet.fault(f"{quoted(order)} is no ballot such as Ann > Bo = Cy", row)
        places = [place.strip() for place in re.split(between, order)] if order else []
        ballots.append((sheet.place(row), _ballot(places), voters))
    return ballots


def _line(sheet: Sheet, row: int, columns: list[int]) -> str:
    """The cells as one text, without a bullet or a line's number."""
    parts = [sheet.rows[row][column] for column in columns if sheet.rows[row][column]]
    joint = " > "
    if sheet.delimiter == " ":
        joint = " "
    elif any(map(_ABOVE.search, parts)):
        joint = ", "
    return re.sub(r"^([-*•]|\d+[.)]) ", "", joint.join(parts))


def _counted(line: str) -> tuple[str, Exact]:
    for form in _COUNTED:
        if found := form.fullmatch(line):
            return found["order"], parse_number(found["voters"])
    return line, 1


def _between_places(orders: str) -> str:
    """The pattern that parts one place from the next."""
    if _ABOVE.search(orders):
        return "[>\u227b]+"
    if re.search("[,;]", orders):
        return "[,;]"
    return r"(?<=.)(?=.)" if orders.isalpha() and orders.isupper() else r"\s+"


def _ballot(places: list[str]) -> Ballot:
    """An unused place may hold a word for that, or NA, which then stands more than once."""
    unused = {
        *_UNMARKED,
        *(word for word in MISSING.intersection(places) if places.count(word) > 1),
    }
    used = (place for place in places if place not in unused)
    return tuple(tuple(name.strip() for name in place.split("=")) for place in used)


def _contest(table: Layout, ballots: Ballots, form: str) -> Contest:
    name = table.sheet.name
    return contest_of_ballots(name, ballots, lambda what: table.summary(f"{what}, {form}"))
