"""A table of win rates or margins, written as a list with one pair in each row."""

from nashcheck.games.errors import FormatError, InputError
from nashcheck.games.tables.numerals import is_number
from nashcheck.games.tables.sheet import Sheet

from .contest import Contest, Kind, Names
from .match_columns import titled_roles, unused_columns
from .table_file import read_table
from .table_layout import Pair, TablePlace


def read_pair_list(sheet: Sheet, rows: list[int], kind: Kind | None) -> Contest | None:
    """None where the sheet is no such list. Without a header, only `kind` can say what it holds."""
    head, roles = sheet.rows[rows[0]], titled_roles(sheet.rows[rows[0]])
    titled: list[Kind] = [each for each in ("rates", "margins") if each in roles]
    if {"a", "b"} <= roles.keys() and titled:
        kind = kind or titled[0]
        columns, rows = [roles["a"], roles["b"], roles.get(kind, roles[titled[0]])], rows[1:]
        notes = unused_columns(head, columns)
    elif kind and len(head) == 3 and not any(is_number(sheet.rows[r][1]) for r in rows):
        columns, rows, notes = [0, 1, 2], rows[not is_number(head[2]) :], []
    else:
        return None
    names = Names(sheet.name)
    spots: dict[Pair, Pair] = {}
    for row in rows:
        a, b, _ = (sheet.rows[row][column] for column in columns)
        if not a or not b:
            raise FormatError(f"{sheet.place(row)}: a pair needs two names")
        first, _ = spots.setdefault((names.position(a), names.position(b)), (row, columns[2]))
        if first != row:
            raise InputError(
                f"{sheet.place(row)}: {a} against {b} is repeated from {sheet.place(first)}"
            )
    return read_table(sheet, TablePlace(names.listed, spots, [*notes, *names.notes]), kind)
