"""A preference schedule, as textbooks print it: a ballot in each column, under its voters."""

import re

from nashcheck.games.tables.numerals import is_number
from nashcheck.games.tables.records import heading
from nashcheck.games.tables.sheet import Sheet

from .contest import Contest, contest_of_ballots
from .match_columns import RANK_TITLE

_VOTERS = re.compile(r"([0-9]{1,15})( (voters?|votes?|ballots?))?", re.I)


def read_schedule(sheet: Sheet, rows: list[int]) -> Contest | None:
    """None where the sheet is laid out otherwise."""
    head, *body = (sheet.rows[row] for row in rows)
    labelled = all(RANK_TITLE.fullmatch(heading(line[0])) or line[0].isdigit() for line in body)
    ballots = []
    for column in range(labelled, len(head)):
        names = [line[column] for line in body if line[column]]
        voters = _VOTERS.fullmatch(head[column])
        if not voters or len(names) < 2 or any(map(is_number, names)):
            return None
        ballot = tuple(tuple(name.strip() for name in cell.split("=")) for cell in names)
        ballots.append((sheet.place(rows[0], column), ballot, int(voters[1])))
    if len(ballots) < 2:
        return None
    note = "Each column is read as a ballot under its number of voters, first choice on top."
    return contest_of_ballots(sheet.name, ballots, [note])
