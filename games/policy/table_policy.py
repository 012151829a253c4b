"""A policy as a table: a row for each action, or a row for each infoset and a column an action."""

import csv
import io
import re
from collections.abc import Sequence

from ..definition import Number
from ..errors import FormatError, NumberError, PolicyError
from ..strategy import Strategy
from ..support.files import PathLike, atomic_write
from ..support.text import quoted
from ..tables.numerals import is_number
from ..tables.records import is_units
from ..tables.sheet import Sheet
from .listing import Entry, Listing, listed_mixes
from .probability_text import as_written, probability_of

_COLUMNS = {
    "player": ("player", "playerid", "playernumber", "seat"),
    "infoset": ("infoset", "informationset", "infostate", "informationstate", "state"),
    "action": ("action", "move"),
    "probability": ("probability", "probabilities", "prob", "p", "frequency"),
}
# The infoset and action of the row that gives a player's missing infosets the default move.
_SPARSE = ("*", "default")
_PLAYER = re.compile(r"(?:(player|p)\W*)?([012])(?:[.,]0+)?(?:e[-+]?0+)?")
_NEEDS_GUARD = re.compile(r"[\s=@']|[-+](?![0-9.]+$)")
_HEADER_ROWS = 30


def write_csv(path: PathLike, strategies: Sequence[Strategy]) -> None:
    with atomic_write(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="")
        writer = csv.writer(text)
        writer.writerow(_COLUMNS)
        for strategy in strategies:
            if sparse := strategy.sparse:
                writer.writerow((strategy.player, *_SPARSE, 1))
            writer.writerows(
                (strategy.player, _guarded(name), _guarded(action), as_written(probability))
                for name, mix in listed_mixes(strategy, sparse)
                for action, probability in mix.items()
            )
        text.detach()


def _guarded(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula, or trimming it."""
    return f"'{name}" if _NEEDS_GUARD.match(name) else name


def listing_of_sheet(sheet: Sheet) -> Listing:
    return _Table(sheet).listing()


class _Table:
    def __init__(self, sheet: Sheet) -> None:
        self._sheet, self._rows = sheet, sheet.rows
        self._columns: dict[str, int] = {}
        self._header = next(filter(self._is_header, range(len(self._rows))[:_HEADER_ROWS]), -1)
        if self._header < 0:
            if len(self._rows[0]) != len(_COLUMNS) or not is_number(self._rows[0][-1]):
                raise FormatError(f"{sheet.name} needs the header {','.join(_COLUMNS)}")
            self._columns = {name: column for column, name in enumerate(_COLUMNS)}
        elif "action" in self._columns and "probability" not in self._columns:
            raise FormatError(f"{sheet.place(self._header)}: there is no column 'probability'")

    def _is_header(self, row: int) -> bool:
        words = [re.sub(r"\(.*\)|[\W_]", "", cell.lower()) for cell in self._rows[row]]
        found = {
            name: [column for column, word in enumerate(words) if word in spellings]
            for name, spellings in _COLUMNS.items()
        }
        if not found["action"]:
            found["probability"] = []  # An action may be called "p".
        if not (found["infoset"] or found["action"]) or sum(map(bool, words)) < 2:
            return False
        for name, columns in found.items():
            if len(columns) > 1:
                raise FormatError(f"{self._sheet.place(row)}: two columns give the {name}")
        self._columns = {name: columns[0] for name, columns in found.items() if columns}
        return True

    def listing(self) -> Listing:
        sheet, listing = self._sheet, Listing(self._sheet.name)
        body = self._body(listing)
        players = self._players(body)
        player, carried = None, ""
        for row in body:
            player = players.get(self._cell(row, "player"), player)
            carried = (infoset := self._cell(row, "infoset")) or carried
            labels, probabilities = self._mix(row)
            if (infoset, *labels) == _SPARSE:
                listing.sparse |= {0, 1} if player is None else {player}
                listing.players |= set() if player is None else {player}
            else:
                entry = Entry(sheet.place(row), player, infoset, labels, probabilities, carried)
                listing.entries.append(entry)
        return listing

    def _body(self, listing: Listing) -> list[int]:
        """The rows below the header, less comments, repeats of the header and a closing remark."""
        rows, header = self._rows, self._rows[self._header] if self._header >= 0 else None
        body = [
            row
            for row in range(self._header + 1, len(rows))
            if rows[row] != header and not rows[row][0].startswith(("# ", "//"))
        ]
        if body and header and is_units(rows[body[0]]):
            del body[0]
        while body and self._is_remark(rows[body[-1]]):
            place = self._sheet.place(body.pop())
            listing.notes.append(f"{place} is not part of the policy: left out.")
        return body

    def _is_remark(self, row: list[str]) -> bool:
        if row[0].lower().rstrip(":") in ("total", "sum"):
            return True
        return not any(row[1:]) and not _PLAYER.fullmatch(row[0].lower())

    def _players(self, body: list[int]) -> dict[str, int]:
        """Players are 0 and 1; or 1 and 2, if there is a 2 or they are written as "player 1"."""
        numbers, worded = {}, False
        for row in body:
            if (text := self._cell(row, "player")) and text not in numbers:
                if not (found := _PLAYER.fullmatch(text.lower())):
                    place = self._sheet.place(row, self._columns["player"])
                    raise PolicyError(f"{place}: the players are 0 and 1, not {quoted(text)}")
                numbers[text], worded = int(found[2]), worded or bool(found[1])
        given = set(numbers.values())
        if given >= {0, 2}:
            raise PolicyError(f"{self._sheet.name} has the players 0 and 2; write 0 and 1")
        first = 2 in given or (worded and 0 not in given)
        return {text: number - first for text, number in numbers.items()}

    def _cell(self, row: int, name: str) -> str:
        text = self._rows[row][self._columns[name]] if name in self._columns else ""
        return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text, 1) else text

    def _mix(self, row: int) -> tuple[list[str], list[Number]]:
        cells = self._rows[row]
        if "action" in self._columns:
            column = self._columns["probability"]
            beside = column + 1 < len(cells) and not self._rows[self._header][column + 1]
            if beside and self._sheet.delimiter == "," and cells[column + 1].isdigit():
                raise FormatError(
                    f"{self._sheet.place(row, column)}: a decimal comma needs quotes around it"
                )
            return [self._cell(row, "action")], [self._probability(row, column)]
        header = self._rows[self._header]
        filled = [
            column
            for column, text in enumerate(cells)
            if text not in ("", "-") and header[column] and column not in self._columns.values()
        ]
        # A zero says nothing, and may well stand under an action that the infoset lacks.
        mix = [(header[c], p) for c in filled if (p := self._probability(row, c))]
        return [label for label, _ in mix], [p for _, p in mix]

    def _probability(self, row: int, column: int) -> Number:
        try:
            probability = probability_of(text := self._rows[row][column])
        except NumberError as error:
            raise NumberError(f"{self._sheet.place(row, column)}: {error}") from None
        in_percent = self._header >= 0 and "%" in self._rows[self._header][column]
        return float(probability / 100) if in_percent and "%" not in text else probability
