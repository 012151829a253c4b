"""Makes a locked game of a game and its locks."""

import copy
from collections.abc import Iterable
from typing import TypeVar

from .game import Game
from .lock import Lock

G = TypeVar("G", bound=Game)


def with_locks(game: G, locks: Iterable[Lock]) -> G:
    """A game of its own, which shares the tables of `game`. That must have no locks yet."""
    locked = copy.copy(game)
    for name in ("fingerprint", "sequence_form", "_as_loaded"):
        vars(locked).pop(name, None)
    by_player = {lock.player: lock for lock in sorted(locks, key=lambda lock: lock.player)}
    counts = [
        f"{lock.count:,} of player {player + 1}'s infosets" for player, lock in by_player.items()
    ]
    vars(locked).update(
        name=f"{game.name} (locked)",
        rules=f"{game.rules} The mixes are locked at {' and '.join(counts)}.".strip(),
        builtin=False,
        locks=by_player,
        unlocked=game,
    )
    return locked


def before_locks(game: Game) -> Game:
    """The game as it was loaded, before it was locked, and perhaps flattened for that."""
    return game.flattened_from or game.unlocked or game
