"""Locks as a spot's file has them: a line of play, a range, and its mix."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from nashcheck.support.errors import InputError, located
from nashcheck.support.options import unknown
from nashcheck.support.text import quoted

from ...definition import CHANCE
from ...public.lock import PublicLock, lock_from_mixes
from ...public.notation import infoset_name
from .cards import board_after, off_the_board
from .notation import HoldemNotation
from .ranges import read_range
from .weights import read_share

_KEYS = ("line", "range", "mix")
_OTHER_KEYS = {"after": "line", "hands": "range", "play": "mix"}
_ANY_CARD = "*"
# A mix such as 0.33, 0.33 and 0.33 is rescaled.
_ROUNDING = Fraction(1, 100)


class WrittenLock(NamedTuple):
    line: str
    range: str
    mix: dict[str, str]
    place: str


def written_lock(table: Any, place: str) -> WrittenLock:
    if not isinstance(table, Mapping):
        raise InputError(f"{place} must be a table, with {', '.join(_KEYS)}")
    given: dict[str, Any] = {}
    for word, value in table.items():
        if (key := _OTHER_KEYS.get(word.lower(), word.lower())) not in _KEYS:
            raise InputError(f"{place}: {unknown('key', word, _KEYS)}")
        if key in given:
            raise InputError(f"{place}: {key} is given twice")
        given[key] = ",".join(map(str, value)) if isinstance(value, list) else value
    mix = {given["mix"]: 1} if isinstance(given.get("mix"), str) else given.get("mix")
    if not isinstance(mix, Mapping):
        raise InputError(f'{place} needs a mix, such as "check" or {{ check = 0.5, allin = 0.5 }}')
    line, hands = str(given.get("line", "")), str(given.get("range", "random"))
    return WrittenLock(line, hands, {move: str(p) for move, p in mix.items()}, place)


def locks_of(
    written: Sequence[WrittenLock], notation: HoldemNotation, board: Sequence[str]
) -> list[PublicLock]:
    mixes: tuple[dict[str, dict[str, Fraction]], ...] = ({}, {})
    for lock in written:
        with located(lock.place):
            player, named = _named_by(lock, notation, board)
            for infoset, mix in named.items():
                if mixes[player].setdefault(infoset, mix) != mix:
                    raise InputError(f"an earlier lock gives {infoset!r} another mix")
    return [lock_from_mixes(notation, player, own) for player, own in enumerate(mixes) if own]


def _named_by(
    lock: WrittenLock, notation: HoldemNotation, board: Sequence[str]
) -> tuple[int, dict[str, dict[str, Fraction]]]:
    """The player, and the mix of each infoset."""
    graph, histories = notation.graph, _histories(lock.line, notation)
    if (player := graph.mover_after(histories[0])) is None:
        raise InputError(
            f"nobody moves after {quoted(lock.line)}. Where a card is due, name it, or write *"
        )
    mix, combos = _mix(lock.mix, histories[0], notation), read_range(lock.range)
    if any(weight != 1 for weight in combos.values()):
        raise InputError("its range has no weights: say how often a move is made in its mix")
    held = combos.keys() & graph.hands[player].names
    named = {
        infoset_name(combo, " ".join(history)): mix
        for history in histories
        for combo in off_the_board(held, board_after(board, history))
    }
    if not named:
        raise InputError(f"player {player + 1} moves there, and has no {quoted(lock.range)}")
    return player, named


def _histories(line: str, notation: HoldemNotation) -> list[list[str]]:
    """Each history that a line stands for, where `*` is any card."""
    first, *later = line.split(_ANY_CARD)
    histories, graph = [notation.read_history(first)], notation.graph
    for moves in later:
        if graph.kind[graph.follow(histories[0])[1]] != CHANCE:
            raise InputError(f"no card is due at a * of {quoted(line)}")
        named = notation.labels_in(moves)
        histories = [
            notation.read_history(" ".join([*history, card, *named]))
            for history in histories
            for card in graph.labels_after(history)
            if card not in named
        ]
    return histories


def _mix(
    written: Mapping[str, str], history: Sequence[str], notation: HoldemNotation
) -> dict[str, Fraction]:
    moves, shares = notation.graph.labels_after(history), dict[str, Fraction]()
    for word, text in written.items():
        move = notation.read_move(notation.sized_move(word, history), moves)
        if move in shares:
            raise InputError(f"its mix has {move} twice")
        shares[move] = read_share(re.sub(r"\s", "", text), f"{word} = {text}")
    total = sum(shares.values(), Fraction(0))
    if abs(total - 1) > _ROUNDING:
        raise InputError(f"its mix adds to {float(total):g}, not to 1")
    return {move: share / total for move, share in shares.items() if share}
