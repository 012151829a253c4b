"""Asks a policy again, as one that answers differently twice has no one strategy to be judged."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nashcheck.support.errors import PolicyError

from ..precision import SINGLE_TOLERANCE, tolerance_of
from .batch import Batch, BatchRows, ShapeError

# Noise shows at once, but a drawn move may well come up again. So a small game's infosets are
# asked until there are this many more answers: for mixes, and where a move is played for certain.
_MIXED_ANSWERS, _PURE_ANSWERS, _MOST_REPEATS = 16, 1024, 64
# In a batch of another size a network rounds otherwise, and a greedy one may break a tie otherwise.
# So only a change of this size counts, and only in this share of the rows.
_LARGE_CHANGE, _MANY_ROWS = 0.01, 1 / 4


def repeats(probabilities: np.ndarray, infosets: int) -> int:
    """How often to ask again for these answers, in a game where the player has `infosets`."""
    answers = _PURE_ANSWERS if (probabilities == 1).any() else _MIXED_ANSWERS
    return min(max(answers // infosets, 1), _MOST_REPEATS)


def check_same(first: np.ndarray, second: np.ndarray, name: Callable[[int], str]) -> None:
    """`name` tells the action and the infoset of a probability, from its position."""
    changes = np.abs(first - second)
    if changes.max() > SINGLE_TOLERANCE and changes.max() > tolerance_of(first):
        place = int(changes.argmax())
        raise PolicyError(
            f"the policy is random: asked twice, it gives {name(place)} the probability "
            f"{first[place]:.6g}, and then {second[place]:.6g}. It must return each move's "
            "probability, not a drawn move, and the same each time: turn dropout and noise off"
        )


def check_apart(function: Callable[[Batch], Any], rows: BatchRows, given: np.ndarray) -> None:
    """Asks for the batch's last rows by themselves. `given` is the answer to all of it."""
    if (some := rows.last_few) is None:
        return
    try:
        alone = some.ask(function)
    except ShapeError:  # It hands back a whole table, which suits a game of one batch.
        return
    before = given[-len(alone) :]
    changes = np.abs(alone - before)
    changed = np.count_nonzero(np.maximum.reduceat(changes, some.starts) > _LARGE_CHANGE)
    if changed > max(1, _MANY_ROWS * some.shape[0]):
        place = int(changes.argmax())
        raise PolicyError(
            f"the policy's answer depends on the batch: it gives {some.action_name(place)} the "
            f"probability {before[place]:.6g}, and among fewer rows {alone[place]:.6g}. It must be "
            "the same each time: put a network in evaluation mode, and draw no move"
        )
