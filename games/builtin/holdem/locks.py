"""Locks as a spot's file has them: a line of play, a range, and its mix."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from nashcheck.support.errors import InputError, located
from nashcheck.support.numbers import as_kind, exact_array, filled
from nashcheck.support.options import unknown
from nashcheck.support.text import quoted

from ...definition import CHANCE
from ...public.graph import PublicGraph
from ...public.lock import PublicLock, lock_from_tables
from ...public.notation import infoset_name
from .notation import HoldemNotation
from .ranges import read_range
from .weights import read_share

_KEYS = ("line", "range", "mix")
_OTHER_KEYS = {"after": "line", "hands": "range", "play": "mix"}
_ANY_CARD = "*"
# A mix such as 0.33, 0.33 and 0.33 is rescaled.
_ROUNDING = Fraction(1, 100)
# Past so many hands times histories, no proof could use fractions, and they would take minutes.
_MOST_EXACT = 100_000
_FREE = 0

_Mix = tuple[Fraction, ...]  # the share of each move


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


def locks_of(written: Sequence[WrittenLock], notation: HoldemNotation) -> list[PublicLock]:
    graph = notation.graph
    # Each mix has a number, and for each player and history there is that of every hand.
    numbers: dict[_Mix, int] = {(): _FREE}
    chosen: tuple[dict[tuple[str, ...], np.ndarray], ...] = ({}, {})
    for lock in written:
        with located(lock.place):
            player, mix, hands_after = _named_by(lock, notation)
            number = numbers.setdefault(mix, len(numbers))
            for history, hands in hands_after.items():
                own = chosen[player].setdefault(history, np.full(len(hands), _FREE))
                if (clash := hands & (own != _FREE) & (own != number)).any():
                    name = infoset_name(
                        graph.hands[player].names[clash.argmax()], " ".join(history)
                    )
                    raise InputError(f"an earlier lock gives {name!r} another mix")
                own[hands] = number
    return [_lock(graph, player, own, [*numbers]) for player, own in enumerate(chosen) if own]


def _lock(
    graph: PublicGraph, player: int, chosen: Mapping[tuple[str, ...], np.ndarray], mixes: list[_Mix]
) -> PublicLock:
    exact = len(chosen) * graph.hand_count[player] <= _MOST_EXACT
    shares = filled((max(map(len, mixes)), len(mixes)), 0, exact)  # by move and mix
    for number, mix in enumerate(mixes):
        shares[: len(mix), number] = as_kind(exact_array(mix), exact)
    tables = {}
    for history, numbers in chosen.items():
        moves, state = graph.follow(history)
        tables[tuple(moves)] = shares[: graph.move_count[state], numbers]
    return lock_from_tables(graph, player, tables)


def _named_by(
    lock: WrittenLock, notation: HoldemNotation
) -> tuple[int, _Mix, dict[tuple[str, ...], np.ndarray]]:
    """The player, the mix, and after each history whether each hand has it."""
    graph, histories = notation.graph, _histories(lock.line, notation)
    if (player := graph.mover_after(histories[0])) is None:
        raise InputError(
            f"nobody moves after {quoted(lock.line)}. Where a card is due, name it, or write *"
        )
    mix, combos = _mix(lock.mix, histories[0], notation), read_range(lock.range)
    if any(weight != 1 for weight in combos.values()):
        raise InputError("its range has no weights: say how often a move is made in its mix")
    held = np.array([name in combos for name in graph.hands[player].names])
    hands = {tuple(h): held & graph.possible(player, graph.follow(h)[1]) for h in histories}
    if not any(map(np.any, hands.values())):
        raise InputError(f"player {player + 1} moves there, and has no {quoted(lock.range)}")
    return player, mix, hands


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


def _mix(written: Mapping[str, str], history: Sequence[str], notation: HoldemNotation) -> _Mix:
    moves, shares = notation.graph.labels_after(history), dict[str, Fraction]()
    for word, text in written.items():
        move = notation.read_move(notation.sized_move(word, history), moves)
        if move in shares:
            raise InputError(f"its mix has {move} twice")
        shares[move] = read_share(re.sub(r"\s", "", text), f"{word} = {text}")
    total = sum(shares.values(), Fraction(0))
    if abs(total - 1) > _ROUNDING:
        raise InputError(f"its mix adds to {float(total):g}, not to 1")
    return tuple(shares.get(move, 0) / total for move in moves)
