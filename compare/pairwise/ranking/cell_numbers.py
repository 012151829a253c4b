"""The numbers in a file of results."""

import re

from nashcheck.games.errors import NumberError
from nashcheck.games.support.text import quoted
from nashcheck.games.tables.numerals import Exact
from nashcheck.games.tables.sheet import Sheet

# A count is whole, so its mark parts the thousands, unless only zeros follow.
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}[.,](?!000)[0-9]{3}")


def number_at(sheet: Sheet, row: int, column: int) -> Exact:
    return sheet.number(row, column, "Say which with --decimal point or --decimal comma.")


def count_at(sheet: Sheet, row: int, column: int) -> int:
    if _THOUSANDS.fullmatch(text := sheet.rows[row][column]):
        return int(text[:-4] + text[-3:])
    count = number_at(sheet, row, column)
    if not isinstance(count, int) or count < 0:
        raise NumberError(
            f"{sheet.place(row, column)}: a count is a whole number, not {quoted(text)}"
        )
    return count
