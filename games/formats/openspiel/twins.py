"""The built-in games that are the same as some of OpenSpiel's, and go far past a tree's size."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ...builtin import load_builtin
from ...game import Game
from ...snapshot import mark_loaded

_Parameters = Mapping[str, Any]


class Twin(NamedTuple):
    name: str
    # OpenSpiel's tree has at least this many nodes. None where it has just those of ours.
    nodes: int | None = None
    # Whether it is the same game only if OpenSpiel's infosets go by their tensors.
    only_by_tensor: bool = False

    def loaded_for(self, their_name: str) -> Game:
        game = load_builtin(self.name)
        note = (
            f"{their_name} is too large to list, so this is the same game as nashcheck has it "
            f"built in, {game.name}. It has OpenSpiel's tensors and action ids."
        )
        if self.only_by_tensor:
            note += " Its infosets are the tensors': the strings also count the other's tries."
        game.notes = (*game.notes, note)
        return mark_loaded(game)


def _phantom_ttt(given: _Parameters) -> Twin | None:
    rule = given.get("gameversion", "classical")
    if rule in ("classical", "abrupt") and _reveals_nothing(given):
        return Twin(f"phantom-ttt:rule={rule}")
    return None


def _dark_hex(given: _Parameters) -> Twin | None:
    rule = {"cdh": "classical", "adh": "abrupt"}.get(given.get("gameversion", "cdh"))
    rows, columns = (given.get(key, given.get("board_size", 3)) for key in ("num_rows", "num_cols"))
    # In OpenSpiel a cell lies on only one of a player's edges, so one line makes another game.
    if rule and min(rows, columns) > 1 and _reveals_nothing(given):
        name = f"dark-hex:rule={rule},rows={rows},columns={columns}"
        return Twin(name, only_by_tensor=rule == "classical")
    return None


def _reveals_nothing(given: _Parameters) -> bool:
    return given.get("obstype", "reveal-nothing") == "reveal-nothing"


def _liars_dice(given: _Parameters) -> Twin | None:
    rules = {"reset-face": "openspiel", "reset-quantity": "openspiel-quantity"}
    rule = rules.get(given.get("bidding_rule", "reset-face"))
    dice, sides = given.get("numdice", 1), given.get("dice_sides", 6)
    if not rule or given.get("players", 2) != 2 or dice < 1 or sides < 2:
        return None
    # A node for each roll and each set of bids, and for a call after each set but the empty one.
    # The powers are cut short where no limit is higher.
    rolls, bid_sets = sides ** min(2 * dice, 64), 2 ** min(2 * dice * sides, 64)
    return Twin(f"liars-dice:{dice}v{dice},sides={sides},rule={rule}", rolls * (2 * bid_sets - 1))


_TWINS: dict[str, Callable[[_Parameters], Twin | None]] = {
    "phantom_ttt": _phantom_ttt,
    "dark_hex": _dark_hex,
    "liars_dice": _liars_dice,
}


def twin_of(family: str, parameters: _Parameters) -> Twin | None:
    return _TWINS[family](parameters) if family in _TWINS else None
