"""What one player's walk reads, and the memory in which it works."""

from typing import NamedTuple

import numpy as np

from .rules import Views
from .tree import Listed


def _record(*fields: tuple[str, str]) -> np.dtype:
    return np.dtype(list(fields), align=True)


# A state that the walker may be in, with the opponent's last move, and the chance that the
# opponent and chance lead there. `next` links the entries of one belief.
ENTRY = _record(("reach", "f8"), ("state", "i4"), ("branch", "i4"), ("next", "i4"))
# All the entries of one of the walker's infosets. `loss` is the least that they must fall short of
# their hopes, as far as is known.
BELIEF = _record(("key", "u8"), ("loss", "f8"), ("head", "i4"), ("seen", "i4"), ("exact", "?"))
# A move in a walk's log, in canonical form. `parent` is the step before it, and step 0 stands for
# the empty sequence. The opponent's steps are *branches*, and have the last three fields too.
STEP = _record(
    *((name, "i4") for name in ("parent", "seen", "move", "sequence")),
    ("chance", "f8"),
    ("symmetries", "i8"),
    ("played", "i4"),  # the move itself
)
# A slot of the hash table of the opponent's infosets, whose branches run from `first` to `end`.
TURN = _record(("branch", "i4"), ("seen", "i4"), ("first", "i4"), ("end", "i4"))
# A slot of the transposition table. Its loss is negated, and so negative, where it is only a bound.
KNOWN = _record(("key", "u8"), ("loss", "f8"))
# A belief that the search is in, and the move that it is trying there.
FRAME = _record(
    *((name, "f8") for name in ("ceiling", "least", "loss")),
    *((name, "i8") for name in ("symmetries", "symmetries_after")),
    *((name, "i4") for name in ("belief", "tried", "first_try", "move", "best")),
    *((name, "i4") for name in ("entries", "beliefs", "waiting", "end")),
)
# One of the walker's infosets that waits for its turn, with the tops of the stacks at that time.
VISIT = _record(
    ("weight", "f8"),
    ("symmetries", "i8"),
    *((name, "i4") for name in ("belief", "step", "entries", "beliefs")),
)
# An ending, by the walker's last step and the opponent's last branch. The payoff includes chance.
LEAF = _record(("payoff", "f8"), ("step", "i4"), ("branch", "i4"))

TALLY = _record(
    ("salt", "u8"),  # makes the keys of each walk its own, so that no table needs clearing
    *((name, "i8") for name in ("entries", "beliefs", "branches", "steps", "leaves", "work")),
    ("stop", "?"),  # another thread sets this to end the walk
)


class Side(NamedTuple):
    """A player, as a walk finds them. No walk changes any of this."""

    player: int
    views: Views
    listed: Listed
    shares: np.ndarray  # by sequence: the chance of its last move, with all moves like it


class Workspace(NamedTuple):
    tally: np.ndarray  # one record
    entries: np.ndarray
    queue: np.ndarray  # entries on their way to the walker's next turn
    merged: np.ndarray  # by a hash of an entry: where in the queue it may be
    beliefs: np.ndarray
    belief_of: np.ndarray  # by view: its belief among those that one move leads to, or stale
    branches: np.ndarray
    turns: np.ndarray
    known: np.ndarray
    frames: np.ndarray
    order: np.ndarray  # the moves to try at the root of a search
    liked: np.ndarray  # by view: the move that last served best
    visits: np.ndarray
    steps: np.ndarray
    leaves: np.ndarray


class Full(Exception):
    """An array of the workspace, named by the argument, has no room left."""


class Stopped(Exception):
    """The walk was told to end."""


_FIRST_ROOM = 1 << 10


def workspace(views: Views, liked: np.ndarray, depth: int) -> Workspace:
    return Workspace(
        tally=np.zeros(1, TALLY),
        entries=np.zeros(_FIRST_ROOM, ENTRY),
        queue=np.zeros(_FIRST_ROOM, ENTRY),
        merged=np.zeros(4 * _FIRST_ROOM, np.int32),
        beliefs=np.zeros(_FIRST_ROOM, BELIEF),
        belief_of=np.zeros(len(liked), np.int32),
        branches=np.zeros(_FIRST_ROOM, STEP),
        turns=np.zeros(2 * _FIRST_ROOM, TURN),
        known=np.zeros(_FIRST_ROOM, KNOWN),
        frames=np.zeros(depth + 1, FRAME),
        order=np.zeros(np.diff(views.first_action).max(initial=0), np.int32),
        liked=liked,
        visits=np.zeros(_FIRST_ROOM, VISIT),
        steps=np.zeros(_FIRST_ROOM, STEP),
        leaves=np.zeros(_FIRST_ROOM, LEAF),
    )


# Hash tables grow with what they hold.
_TABLE_OF = {"queue": "merged", "branches": "turns"}


def doubled(space: Workspace, name: str) -> Workspace:
    """With twice the room in this array, which loses what it held."""
    arrays = {each: getattr(space, each) for each in (name, _TABLE_OF.get(name, name))}
    return space._replace(**{each: np.zeros(2 * len(a), a.dtype) for each, a in arrays.items()})
