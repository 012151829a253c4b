"""Ballots in PrefLib's format: `3: 1,{2,4},3`, with the entries' names in comments."""

import re

from nashcheck.games.tables.sheet import Sheet

from .contest import Contest, contest_of_ballots

_NAME = re.compile(r"# ?ALTERNATIVE NAME ([0-9]+): ?(.+)")
_GROUP = r"[0-9]+|\{[0-9]+(?:,[0-9]+)*\}"
_BALLOT = re.compile(rf"([0-9]{{1,15}}):((?:{_GROUP})(?:,(?:{_GROUP}))*)")


def read_preflib(sheet: Sheet) -> Contest | None:
    """None where the sheet is in another format."""
    names: dict[str, str] = {}
    orders: list[tuple[str, str, int]] = []
    for row, cells in enumerate(sheet.rows):
        line = (sheet.delimiter or ",").join(filter(None, cells))
        if named := _NAME.fullmatch(line):
            names[named[1]] = named[2]
        elif ballot := _BALLOT.fullmatch(line.replace(" ", "")):
            orders.append((sheet.place(row), ballot[2], int(ballot[1])))
        elif not line.startswith("#"):
            return None
    if not any("," in order for _, order, _ in orders):
        return None

    def entries(group: str) -> tuple[str, ...]:
        return tuple(names.get(number, number) for number in re.findall("[0-9]+", group))

    ballots = [
        (place, tuple(map(entries, re.findall(_GROUP, order))), voters)
        for place, order, voters in orders
    ]
    # An entry that nobody ranks is still an entry.
    return contest_of_ballots(sheet.name, [(sheet.name, (tuple(names.values()),), 0), *ballots])
