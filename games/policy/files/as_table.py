"""A policy as a table: a row for each action, or a row for each infoset and a column an action."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from nashcheck.support.errors import FormatError, PolicyError
from nashcheck.support.files import PathLike
from nashcheck.support.numbers import Number
from nashcheck.support.tables.finder import read_found
from nashcheck.support.tables.layout import Layout, titled
from nashcheck.support.tables.numerals import holds_number, values_of
from nashcheck.support.tables.readings import Hint, Result, Ways
from nashcheck.support.tables.sheet import Sheet
from nashcheck.support.tables.summaries import drop_total
from nashcheck.support.text import quoted

from ...game import MAX_NODES
from ...strategy import Strategy
from ..listing import ListedMix, Listing
from .limits import write_policy
from .probability_text import as_written, probability_of

_COLUMNS = {
    "player": "player ?(id|number)?|seat",
    "infoset": "info(rmation)? ?(set|state)|state",
    "action": "action|move",
    "probability": "probability|probabilities|prob|p|frequency",
}
# An action's name in a title such as `P(bet)`, `prob_bet`, `Bet prob` or `bet %`.
_ACTION_TITLE = re.compile(
    r"(?i)p(?:r|rob\w*)? ?\((.+)\)|(?:p|prob\w*?|strat\w*?)[ _:](?:of )?(.+)"
    r"|(.+?)(?:[ _](?:prob|freq)\w*| ?\(?%\)?)"
)
_ROWS_SAMPLED, _MOST_COMBINED = 20, 10
# The infoset and action of the row that gives a player's missing infosets the default move.
_SPARSE = ("*", "default")
_UNIFORM = ("*", "uniform")
_NO_HISTORY = ("-", "start")
_PLAYER = re.compile(r"(?:(player|p)\W*)?([012])(?:[.,]0+)?(?:e[-+]?0+)?")
_NEEDS_GUARD = re.compile(r"[\s=@']|[-+](?![0-9.]+$)")
# Control characters but for the tab and the line feed, marks that turn text around, and what UTF-8
# cannot hold.
_NEEDS_ESCAPE = re.compile(r"[\0-\b\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def write_csv(path: PathLike, strategies: Sequence[Strategy], max_nodes: int = MAX_NODES) -> None:
    write_policy(path, _csv_pieces(strategies), strategies, max_nodes)


def _csv_pieces(strategies: Sequence[Strategy]) -> Iterator[str]:
    yield _csv_text([[*_COLUMNS]])
    for strategy in strategies:
        if sparse := strategy.sparse:
            yield _csv_text([(strategy.player, *_SPARSE, 1)])
        for name, mix in strategy.departures() if sparse else strategy.mixes():
            start = strategy.player, _guarded(name)
            yield _csv_text([(*start, _guarded(a), as_written(p)) for a, p in mix.items()])


def _csv_text(rows: Sequence[Sequence[object]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def _guarded(name: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula, or trimming it."""
    if _NEEDS_ESCAPE.search(name):
        return f"'{json.dumps(name)}"
    return f"'{name}" if _NEEDS_GUARD.match(name) else name


def read_table_policy(sheet: Sheet, fitted: Callable[[Listing], Result]) -> Result:
    """`fitted` holds a listing against its game."""

    def read(layout: Layout) -> Result:
        layout.keep_chosen()
        drop_total(layout)
        try:
            return fitted(listing_of_table(layout.copy()))
        except PolicyError as error:
            if layout.options.columns or not (columns := _without_figures(layout)):
                raise
            ways: Ways = {"from the columns that add to 1": {"columns": sheet.numbered(columns)}}
            raise Hint(str(error), ways) from error

    return read_found(sheet, holds_number, _is_header, read)


def listing_of_table(layout: Layout) -> Listing:
    sheet, roles = layout.sheet, _roles(layout)
    actions = _actions(layout, roles)
    naming = _naming_columns(layout, roles, actions)
    layout.keep([c for c in layout.columns if c in (*roles.values(), *naming, *actions)])
    listing, players = Listing(sheet.name), _players(layout, roles)
    # Merged cells leave the player or the infoset empty below their first row.
    player, carried = None, ""
    for row in layout.rows:
        cells = sheet.rows[row]
        if players:
            player = players.get(cells[roles["player"]], player)
        parts = [_unguarded(cells[column]) for column in naming]
        infoset = "".join(
            parts[:1] + [part for part in parts[1:] if part.lower() not in _NO_HISTORY]
        )
        carried = infoset or carried
        mix = _mix(layout, row, actions) if actions else _one_action(layout, row, roles)
        if (infoset, *mix) not in (_SPARSE, _UNIFORM):
            entry = ListedMix(sheet.place(row), player, infoset, [*mix], [*mix.values()], carried)
            listing.entries.append(entry)
            continue
        asking = listing.sparse if (infoset, *mix) == _SPARSE else listing.uniform
        asking.update((0, 1) if player is None else (player,))
        if player is not None:
            listing.players.add(player)
    if layout.rows:
        form = "an infoset" if actions else "an action"
        listing.notes += layout.summary(f"a policy with {form} in each row")
    return listing


def _is_header(sheet: Sheet, row: int) -> bool:
    titles = sheet.rows[row]
    return sum(map(bool, titles)) > 1 and bool(_roles_of_titles(titles))


def _roles_of_titles(titles: list[str]) -> dict[str, list[int]]:
    """Nothing, unless they are a policy's titles."""
    found = titled([re.sub(r"\(.*\)", "", title) for title in titles], _COLUMNS)
    if "action" not in found:
        found.pop("probability", None)  # An action may be called "p".
    return found if found.keys() & {"infoset", "action", "player"} else {}


def _roles(layout: Layout) -> dict[str, int]:
    """The column of each role that the table has: by its title, or else in our own order."""
    sheet, columns = layout.sheet, layout.columns
    roles = {}
    for role, positions in _roles_of_titles(layout.titles()).items():
        if len(positions) > 1:
            raise sheet.fault(f"two columns give the {role}", layout.lines[0])
        roles[role] = columns[positions[0]]
    if len(columns) in (3, 4):
        in_order = dict(zip(list(_COLUMNS)[-len(columns) :], columns, strict=True))
        worded_actions = not any(map(holds_number, set(layout.column(in_order["action"]))))
        bare = layout.header is None and len(columns) == 4
        first = filter(None, layout.column(columns[0]))
        seated = len(columns) == 3 or all(_PLAYER.fullmatch(text.lower()) for text in first)
        titled_otherwise = "action" in roles and not seated  # as by card,history,action,probability
        if (worded_actions or bare) and not titled_otherwise and roles.items() <= in_order.items():
            return in_order
    if layout.header is None or ("action" in roles and "probability" not in roles):
        raise FormatError(f"{sheet.name} needs the header {','.join(_COLUMNS)}")
    return roles


def _actions(layout: Layout, roles: dict[str, int]) -> dict[int, str]:
    """Where a row is an infoset, the columns of its mix, with the actions that they stand for."""
    if "action" in roles:
        return {}
    rest = [column for column in layout.columns if column not in roles.values()]
    if "infoset" not in roles or not layout.titles()[0]:
        rest = rest[1:]  # The first is the infosets, or an index.
    titles = {c: layout.title(c) for c in rest if any(map(holds_number, layout.column(c)))}
    if not titles or not all(titles.values()):
        raise layout.sheet.fault("each action needs a title", layout.lines[0])
    matches = {column: _ACTION_TITLE.fullmatch(title) for column, title in titles.items()}
    names = {column: "".join(match.groups("")) for column, match in matches.items() if match}
    return names if len(names) == len(titles) else titles


def _naming_columns(layout: Layout, roles: dict[str, int], actions: dict[int, str]) -> list[int]:
    """Without a title, an infoset's name may take several columns, such as card and history."""
    if "infoset" in roles:
        return [roles["infoset"]]
    first_action = next(iter(actions)) if actions else roles["action"]
    before = layout.columns[: layout.columns.index(first_action)]
    return [column for column in before if column not in roles.values()]


def _without_figures(layout: Layout) -> list[int]:
    """The columns without those, such as regrets or visits, that keep rows from adding to 1."""
    actions = list(_actions(layout, _roles(layout)))
    if len(actions) > _MOST_COMBINED:
        return []
    rows = [layout.sheet.rows[row] for row in layout.rows[:_ROWS_SAMPLED]]
    for count in reversed(range(2, len(actions))):
        for kept in combinations(actions, count):
            mixes = (values_of(cells[c].strip("-") or "0" for c in kept) or [] for cells in rows)
            if all(0.98 < sum(mix) < 1.02 for mix in mixes):
                return [c for c in layout.columns if c in kept or c not in actions]
    return []


def _players(layout: Layout, roles: dict[str, int]) -> dict[str, int]:
    """Players are 0 and 1; or 1 and 2, if there is a 2 or they are written as "player 1"."""
    if "player" not in roles:
        return {}
    numbers, worded = {}, False
    for row, text in zip(layout.rows, layout.column(roles["player"]), strict=True):
        if text and text not in numbers:
            if not (found := _PLAYER.fullmatch(text.lower())):
                place = layout.sheet.place(row, roles["player"])
                raise PolicyError(f"{place}: the players are 0 and 1, not {quoted(text)}")
            numbers[text] = int(found[2])
            worded = worded or bool(found[1])
    given = set(numbers.values())
    if given >= {0, 2}:
        raise PolicyError(f"{layout.sheet.name} has the players 0 and 2; write 0 and 1")
    first = 1 if 2 in given or (worded and 0 not in given) else 0
    return {text: number - first for text, number in numbers.items()}


def _unguarded(text: str) -> str:
    if text.startswith("'\""):
        with suppress(ValueError):
            name = json.loads(text[1:])
            if _NEEDS_ESCAPE.search(name):
                return name
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text, 1) else text


def _one_action(layout: Layout, row: int, roles: dict[str, int]) -> dict[str, Number]:
    sheet, cells, column = layout.sheet, layout.sheet.rows[row], roles["probability"]
    beside = column + 1 < len(cells) and not layout.title(column + 1)
    if beside and sheet.delimiter == "," and cells[column + 1].isdigit():
        raise sheet.fault("a decimal comma needs quotes around it", row, column)
    return {_unguarded(cells[roles["action"]]): _probability(layout, row, column)}


def _mix(layout: Layout, row: int, actions: dict[int, str]) -> dict[str, Number]:
    cells, mix = layout.sheet.rows[row], {}
    for column, action in actions.items():
        # A zero says nothing, and may well stand under an action that the infoset lacks.
        if cells[column] not in ("", "-") and (probability := _probability(layout, row, column)):
            if action in mix:
                raise layout.sheet.fault(f"{quoted(action)} is given twice", row, column)
            mix[action] = probability
    return mix


def _probability(layout: Layout, row: int, column: int) -> Number:
    probability = layout.sheet.parsed(probability_of, row, column)
    in_percent = "%" in layout.title(column) and "%" not in layout.sheet.rows[row][column]
    return float(probability / 100) if in_percent else probability
