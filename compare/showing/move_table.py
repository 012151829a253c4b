"""A strategy at one public history: every hand's chance of every move."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nashcheck.games.public.game import PublicGame
from nashcheck.solvers.advice.public.adviser import PublicAdviser
from nashcheck.support.errors import InputError

# A move that no hand makes this often prints as 0%, and a wide table leaves it out.
VISIBLE = 0.005
_MOST_COLUMNS_IN_FULL = 13
_MOST_LOCKS_NAMED = 12


@dataclass(frozen=True, eq=False)
class MoveTable:
    game: PublicGame
    player: int
    history: tuple[str, ...]
    hands: list[int]  # positions among the player's hands
    moves: list[str]
    probabilities: np.ndarray  # hand by move
    # For each hand, whether the player's own strategy ever leads to this history.
    reached: np.ndarray
    # How many legal moves are left out of `moves`.
    hidden: int
    remarks: list[str]

    @property
    def title(self) -> str:
        if not self.history:
            return f"Player {self.player + 1}'s opening"
        return f"Player {self.player + 1}'s move after {' '.join(self.history)}"


def move_table(
    adviser: PublicAdviser, history: Sequence[str] = (), hand: int | None = None
) -> MoveTable:
    """The table of whoever moves after `history`, for all their hands or for one."""
    game, graph = adviser.game, adviser.game.graph
    if (player := game.graph.mover_after(history)) is None:
        raise InputError(f"neither player moves after {' '.join(history)!r}")
    _, state = graph.follow(history)
    hands = np.flatnonzero(graph.possible(player, state)).tolist()
    if hand is not None:
        if hand not in hands:
            raise InputError(f"that hand cannot be held after {' '.join(history)!r}")
        hands = [hand]
    advice = adviser.after(history)
    table = advice.mixes.T[hands]
    shown = table.max(axis=0) >= VISIBLE
    if len(shown) <= _MOST_COLUMNS_IN_FULL or not shown.any():
        shown[:] = True
    labels = [label for label, kept in zip(graph.labels[state], shown, strict=True) if kept]
    reached = advice.position.reach[hands] > 1e-9
    hidden = int(np.count_nonzero(~shown))
    names, locked = game.names_of_hands(player), advice.position.subgame.locked_hands
    return MoveTable(
        game,
        player,
        tuple(history),
        hands,
        labels,
        table[:, shown],
        reached,
        hidden,
        [*advice.remarks(hands), *lock_remarks([names[h] for h in hands if locked[h]], len(hands))],
    )


def lock_remarks(locked: Sequence[str], shown: int) -> list[str]:
    """Names the hands, or groups of them, whose mixes are locked, of so many that are shown."""
    if not locked:
        return []
    if len(locked) == shown > 1:
        return ["Locked here: every hand."]
    more = len(locked) - _MOST_LOCKS_NAMED
    rest = f" and {more:,} more" if more > 0 else ""
    return [f"Locked here: {'; '.join(locked[:_MOST_LOCKS_NAMED])}{rest}."]


def percent(probability: float) -> str:
    """A whole percentage, which is 100 only for a move that is all but certain."""
    return "100" if probability > 1 - 1e-4 else str(min(99, int(100 * probability + 0.5)))
