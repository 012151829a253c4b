"""Dice from a CSV or `.xlsx` file: a die in each row, in each column, or a face in each row."""

import math
import re
from collections.abc import Sequence

from ..errors import FormatError, NumberError
from ..support.files import PathLike
from ..support.text import quoted
from ..tables.numerals import Exact, is_number, parse_number
from ..tables.records import heading, record_rows
from ..tables.sheet import DecimalMark, Sheet, read_sheet
from .dice_set import MAX_DICE, MAX_FACES, DiceSet, GivenDie, too_many_faces

# A row and a column of the sheet.
Spot = tuple[int, int]

_DIE = re.compile(r"(die|dice)( name)?|names?|label|colou?r")
_FACE = re.compile(r"((faces?|sides?|values?|pips|f|s|v) ?)\d*|\d+( ?(st|nd|rd|th))?( face| side)?")
_COUNT = re.compile(r"counts?|times|copies|weight|frequency|n")
_CHANCE = re.compile(r"prob(ability)?|chance|p")
_INDEX = re.compile(r"|#|no|nr|id|index|unnamed 0|(face|side)s?( no| number| #)?")
_SUMMARY = re.compile(r"(grand )?total|sum|mean|average|avg|median|notes?|comments?|remarks?")
_NAMED = re.compile(r"([^=:]+)[=:](.*)", re.S)
_HINT = "Say which with the option decimal=point or decimal=comma (--decimal in `nashcheck dice`)."


def read_dice(path: PathLike, sheet: str | None, decimal: DecimalMark | None) -> DiceSet:
    cells = read_sheet(path, sheet=sheet, decimal=decimal, max_cells=MAX_DICE * MAX_FACES)
    layout = _Layout(cells)
    return DiceSet.checked(str(path), layout.dice(), layout.notes)


def split_faces(text: str) -> list[str]:
    """The faces of `1,2,3`, `1 2 3`, `[1, 2, 3]` or `0,5; 1,5`."""
    bare = text.strip().strip("[]{}()").strip().rstrip(",;")
    mark = next((mark for mark in ";," if mark in bare), None)
    return [face.strip() for face in bare.split(mark)]


def _is_list(text: str) -> bool:
    faces = split_faces(text)
    return len(faces) > 1 and not is_number(text) and 2 * sum(map(is_number, faces)) > len(faces)


def _is_typed(text: str) -> bool:
    """Whether a cell is a name and the start of its faces, as in `A=1`."""
    named = _NAMED.fullmatch(text)
    return bool(named and is_number((split_faces(named[2]) or [""])[0].split(" ")[0]))


def _is_weight(title: str) -> bool:
    return bool(_COUNT.fullmatch(title) or _CHANCE.fullmatch(title))


def _mostly(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


class _Layout:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.notes: list[str] = []
        rows = record_rows(sheet, lambda c: is_number(c) or _is_list(c) or _is_typed(c), self.notes)
        above = rows[0] - 1
        if above >= 0 and self._is_empty_die(above, rows):
            rows.insert(0, above)
        columns = [c for c in range(len(sheet.rows[0])) if any(sheet.rows[r][c] for r in rows)]
        if len(columns) > 2 and _DIE.fullmatch(heading(sheet.rows[rows[0]][columns[-1]])):
            last_holds_names = not any(is_number(sheet.rows[r][columns[-1]]) for r in rows)
            if last_holds_names and is_number(sheet.rows[rows[-1]][columns[0]] or "0"):
                columns.insert(0, columns.pop())
        self.grid = [[(r, c) for c in columns] for r in rows]

    def _is_empty_die(self, row: int, rows: list[int]) -> bool:
        """Whether a lone cell above the dice is no title, but a name just like theirs."""
        cells, lines = self.sheet.rows, self.sheet.row_numbers
        alike = all(len(cells[r][0]) == len(cells[row][0]) > 0 for r in rows)
        return alike and lines[rows[0]] - lines[row] == 1

    def text(self, spot: Spot) -> str:
        return self.sheet.rows[spot[0]][spot[1]]

    def dice(self) -> list[GivenDie]:
        if _mostly([_is_typed(self.text(line[0])) for line in self.grid]):
            return [self._typed(line) for line in self.grid]
        self._drop_index()
        grid = self.grid
        titles = [heading(self.text(spot)) for spot in grid[0]]
        if self._has_a_face_a_row(titles):
            return self._gathered(titles)
        top = self._are_names(grid[0][1:])
        side = self._are_names([line[0] for line in grid[1:] or grid])
        down = [heading(self.text(line[0])) for line in grid[1:]]
        counts_faces = _mostly([bool(_FACE.fullmatch(word)) for word in down])
        lists = any(_is_list(self.text(spot)) for line in grid for spot in line)
        faces_across = _mostly([bool(_FACE.fullmatch(title)) for title in titles[1:]])
        in_rows = lists or faces_across or _DIE.fullmatch(titles[0]) or (side and not counts_faces)
        if top and not in_rows:
            return self._lines([list(line) for line in zip(*grid, strict=True)], True)
        return self._lines(grid, side or bool(_DIE.fullmatch(titles[0])) or not titles[0])

    def _are_names(self, spots: Sequence[Spot]) -> bool:
        texts = [text for text in map(self.text, spots) if text]
        return _mostly([not is_number(text) and not _is_list(text) for text in texts])

    def _drop_index(self) -> None:
        """Leave out a first column that only numbers the rows, beside a column of names."""
        head, *body = self.grid
        if len(head) > 2 and _INDEX.fullmatch(heading(self.text(head[0]))):
            numbered = all(self.text(line[0]).isdigit() for line in body)
            if numbered and self._are_names([line[1] for line in body]):
                self.grid = [line[1:] for line in self.grid]

    def _lines(self, lines: list[list[Spot]], named: bool) -> list[GivenDie]:
        """A die in each line, perhaps under a line that counts the faces."""
        titles = [heading(self.text(spot)) for spot in lines[0]]
        used = list(range(named, len(titles)))
        if self._is_header(lines[0], titles, named):
            faces = [i for i in used if _FACE.fullmatch(titles[i])]
            # Beside numbered faces, a column such as "sides" tells how many there are.
            faces = [i for i in faces if re.search("[0-9]", titles[i])] or faces
            for i in list(used):
                if _SUMMARY.fullmatch(titles[i]) or (faces and titles[i] and i not in faces):
                    self._leave_out(lines[0][i])
                    used.remove(i)
            lines = lines[1:]
        elif not named:
            self.notes.append("The dice have no names: each row is read as a die, from A on.")
        dice = []
        for line in lines:
            name = self.text(line[0]).rstrip(":=") if named else ""
            if _SUMMARY.fullmatch(heading(name)):
                self._leave_out(line[0])
            else:
                spots = [line[i] for i in used]
                listed = len(used) == 1 and any(_is_list(self.text(x[used[0]])) for x in lines)
                faces_given = self._listed(spots[0], self.text(spots[0])) if listed else None
                place = self.sheet.place(*line[0])
                dice.append(GivenDie(name, faces_given or self._faces(spots), place))
        return dice

    def _is_header(self, line: list[Spot], titles: list[str], named: bool) -> bool:
        if _DIE.fullmatch(titles[0]):
            return True
        if self._are_names(line[named:]):
            return not titles[0] or any(map(_FACE.fullmatch, titles[named:])) or len(titles[0]) > 1
        numbers = [title for title in titles[1:] if title and not _SUMMARY.fullmatch(title)]
        counting = any(numbers == [str(i + k) for i in range(len(numbers))] for k in (0, 1))
        return named and counting and bool(_INDEX.fullmatch(titles[0]))

    def _has_a_face_a_row(self, titles: list[str]) -> bool:
        names = [self.text(line[0]) for line in self.grid]
        if len(titles) == 3 and _FACE.fullmatch(titles[1]) and _is_weight(titles[2]):
            return True
        if len(set(names)) == len(names) or not self._are_names([line[0] for line in self.grid]):
            return False
        if len(titles) == 3:
            return bool(_INDEX.fullmatch(titles[1])) and titles[2] in ("value", "pips")
        return len(titles) == 2 and not any(_is_list(self.text(line[1])) for line in self.grid)

    def _gathered(self, titles: list[str]) -> list[GivenDie]:
        counted = len(titles) == 3 and _is_weight(titles[2])
        lines = self.grid[not is_number(self.text(self.grid[0][1])) :]
        sides = self._fewest_sides(lines) if counted and _CHANCE.fullmatch(titles[2]) else {}
        dice: dict[str, GivenDie] = {}
        for line in lines:
            name, place = self.text(line[0]), self.sheet.place(*line[0])
            if not name:
                raise FormatError(f"{place}: the die's name is missing")
            copies = self.sheet.number(*line[2], _HINT) * sides.get(name, 1) if counted else 1
            if copies.denominator != 1 or copies < 0:
                raise NumberError(f"{self.sheet.place(*line[2])}: a count must be a whole number")
            faces = dice.setdefault(name, GivenDie(name, [], place)).faces
            if len(faces) + copies > MAX_FACES:
                raise too_many_faces(place)
            faces += [self.sheet.number(*line[1 if counted else -1], _HINT)] * int(copies)
        return list(dice.values())

    def _fewest_sides(self, lines: list[list[Spot]]) -> dict[str, int]:
        """For each die, how many equally likely faces give the chances in the third column."""
        chances: dict[str, list[Exact]] = {}
        for line in lines:
            chances.setdefault(self.text(line[0]), []).append(self.sheet.number(*line[2], _HINT))
        for line in {self.text(line[0]): line for line in lines}.values():
            own = chances[self.text(line[0])]
            if sum(own) != 1 or min(own) < 0:
                raise NumberError(
                    f"{self.sheet.place(*line[2])}: the chances of {quoted(self.text(line[0]))} "
                    "must be 0 or more and add to exactly 1. Write them as fractions, such as 1/6."
                )
        return {name: math.lcm(*(p.denominator for p in own)) for name, own in chances.items()}

    def _typed(self, line: list[Spot]) -> GivenDie:
        name, _, first = self.text(line[0]).replace(":", "=").partition("=")
        faces = self._listed(line[0], first) + self._faces(line[1:])
        return GivenDie(name, faces, self.sheet.place(line[0][0]))

    def _listed(self, spot: Spot, text: str) -> list[Exact]:
        try:
            return [parse_number(face) for face in split_faces(text)]
        except NumberError as error:
            raise NumberError(f"{self.sheet.place(*spot)}: {error}") from None

    def _faces(self, spots: list[Spot]) -> list[Exact]:
        """A shorter die ends early, but a hole among the faces is a fault."""
        while spots and self.text(spots[-1]).lower() in ("", "-", "na", "nan", "n/a"):
            spots = spots[:-1]
        return [self.sheet.number(*spot, _HINT) for spot in spots]

    def _leave_out(self, spot: Spot) -> None:
        place, title = self.sheet.place(*spot), quoted(self.text(spot))
        self.notes.append(f"{place}: {title} holds no faces: left out.")
