"""A strategy in a state game: mixes at the infosets that it lists, and by view at all others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nashcheck.support.arrays import offsets
from nashcheck.support.errors import PolicyError
from nashcheck.support.numbers import Number, as_kind, filled, is_exact
from nashcheck.support.options import unknown

from ..definition import Decision, Terminal
from ..strategy import (
    LEAST_REACHED,
    GivenMix,
    Mix,
    Strategy,
    Turn,
    by_position,
    misfit,
    turns_named,
    uniform_except,
)
from ..tree.infosets import Infosets
from .graph import History, StateGraph
from .knowledge import ByView, Knowledge
from .names import ANY_HISTORY, SEPARATOR, steps_of, written
from .playout import Side, playout
from .rows import ANYWHERE, FIRST, NO_ROW, Rows

# A listing of first turns follows no more histories than this.
_MOST_HISTORIES = 100_000


@dataclass(eq=False)
class StateStrategy(Strategy):
    """`parent` and `view` are as in `Rows`. With no row at all, a view's first move is made."""

    game: StateGraph
    player: int
    parent: np.ndarray
    view: np.ndarray
    probabilities: np.ndarray

    @cached_property
    def rows(self) -> Rows:
        """Raises `PolicyError` unless the arrays fit the game and each other."""
        rows = Rows(self._views, self.player, self.parent, self.view)
        if self.probabilities.shape != (rows.first[-1],):
            raise misfit(self.player)
        return rows

    @property
    def first(self) -> np.ndarray:
        return self.rows.first

    @property
    def _views(self) -> Infosets:
        return self.game.views[self.player]

    @property
    def index_arrays(self) -> dict[str, np.ndarray]:
        return {"parent": self.parent, "view": self.view}

    def mix(self, infoset: str) -> Mix:
        memory, moves, last = read_name(self._views, infoset)
        return self._mix_of(self.rows.row_at(self.rows.recall(memory, moves), last), last)

    def lists(self, infoset: str) -> bool:
        """Whether the infoset has a row of its own."""
        start, moves, last = read_name(self._views, infoset)
        memory = self.rows.recall(start, moves)
        return memory != ANYWHERE and (memory, last) in self.rows.listed

    def _mix_of(self, row: int, view: int) -> Mix:
        actions = self._views.actions[view]
        if row == NO_ROW:
            numbers = as_kind(np.eye(1, len(actions))[0], self.exact)
        else:
            numbers = self.probabilities[self.first[row] : self.first[row + 1]]
        return dict(zip(actions, self._plain(numbers), strict=True))

    def mixes(self) -> Iterator[tuple[str, Mix]]:
        for row, view in enumerate(self.view.tolist()):
            yield self.rows.name(row), self._mix_of(row, view)

    @property
    def sparse(self) -> bool:
        listed = np.bincount(self.view[self.parent != ANYWHERE], minlength=len(self._views))
        unlisted = self.game.infosets_by_view[self.player] > listed
        return bool(np.any(unlisted & (self.rows.of_view == NO_ROW)))

    def departures(self) -> Iterator[tuple[str, Mix]]:
        for row, view in enumerate(self.view.tolist()):
            otherwise = NO_ROW if self.parent[row] == ANYWHERE else self.rows.of_view[view]
            if (mix := self._mix_of(row, view)) != self._mix_of(otherwise, view):
                yield self.rows.name(row), mix

    def first_turns(self, history: Sequence[str], hand: int | str | None) -> list[Turn]:
        self.game.notation.states_after(history)
        names = dict.fromkeys(_first_infosets(self.game, self.player, history))
        turns = [Turn(name, steps_of(name)[-1], reached=self._reaches(name)) for name in names]
        return turns_named(turns, hand)

    def _reaches(self, infoset: str) -> bool:
        parts, labels, reach = infoset.split(SEPARATOR), steps_of(infoset), 1.0
        for place in range(1, len(parts), 2):
            reach *= float(self.mix(SEPARATOR.join(parts[:place]))[labels[place]])
        return reach > LEAST_REACHED

    def turns_after(self, infoset: str, hand: int | None, move: str) -> list[Turn]:
        knowledge, views = Knowledge(self.game, self.player), self._views
        _, moves, last = read_name(views, infoset)
        turns: ByView = knowledge.at_start
        for view, position in (*moves, (last, views.actions[last].index(move))):
            turns = knowledge.after(turns.get(view, frozenset()), position)
        start = f"{infoset}{SEPARATOR}{written(move)}{SEPARATOR}"
        return [Turn(start + written(views.names[view]), views.names[view]) for view in turns]

    def reach_of_infosets(self, opposing: "StateStrategy") -> tuple[np.ndarray, np.ndarray]:
        """A view's row gets how often it is expected to serve in a game, and an own part of 1."""
        pair = (opposing, self) if self.player else (self, opposing)
        sides = [Side(each.rows, as_kind(each.probabilities, exact=False)) for each in pair]
        reach = np.zeros(len(self.rows))
        for mover, visits, rows in playout(self.game, sides):
            if mover == self.player:
                np.add.at(reach, rows[rows != NO_ROW], visits.reach[rows != NO_ROW])
        return reach, self.rows.own_reach(sides[self.player].probabilities)


def _first_infosets(game: StateGraph, player: int, labels: Sequence[str]) -> Iterator[str]:
    """Where the player first moves, once the players have made the moves of these labels."""
    pending = [(game.start, 0)]
    seen: set[tuple[int, str, int]] = set()
    while pending and len(seen) < _MOST_HISTORIES:
        history, made = pending.pop()
        if (key := (history.state, history.memories[player], made)) in seen:
            continue
        seen.add(key)
        node = game.node(history)
        following: list[tuple[History, int]] = []
        if isinstance(node, Decision):
            if made < len(labels):
                following = [(to, made + 1) for at, to in node.moves.items() if at == labels[made]]
            elif node.player == player:
                yield node.infoset
            else:
                following = [(after, made) for after in node.moves.values()]
        elif not isinstance(node, Terminal):
            following = [(after, made) for _, after in node.outcomes]
        pending += reversed(following)


def read_name(views: Infosets, name: str) -> tuple[int, list[tuple[int, int]], int]:
    """The memory to start from, each view with the move made there, and the last view."""
    steps, start = steps_of(name), FIRST
    if name.startswith(ANY_HISTORY) and len(steps) == 2:
        steps, start = steps[1:], ANYWHERE
    if len(steps) % 2 == 0:
        raise PolicyError(f"the infoset {name!r} must end in a view, as 'view > move > view' does")
    *seen, last = map(views.position, steps[::2])
    moves = []
    for view, label in zip(seen, steps[1::2], strict=True):
        if label not in views.actions[view]:
            raise PolicyError(f"in {name!r}: {unknown('action', label, views.actions[view])}")
        moves.append((view, views.actions[view].index(label)))
    return start, moves, last


def from_mixes(
    game: StateGraph, player: int, mixes: Mapping[str, GivenMix], sparse: bool
) -> StateStrategy:
    views = game.views[player]
    # Each row's first move, by its parent and view; and what was given for some of the rows.
    starts: dict[tuple[int, int], int] = {}
    given: dict[tuple[int, int], dict[int, Number]] = {}
    count = 0
    for name, mix in mixes.items():
        memory, moves, last = read_name(views, str(name))
        for view, move in (*moves, (last, 0)):
            if (key := (memory, view)) not in starts:
                starts[key] = count
                count += len(views.actions[view])
            memory = starts[key] + move
        given[key] = by_position(name, mix, views.actions[last])
    places: list[int] = []
    numbers: list[Number] = []
    for key, start in starts.items():
        # A row that only leads to listed ones plays as if it were not there.
        found = given.get(key, given.get((ANYWHERE, key[1]), {0: 1} if sparse else None))
        if found is not None:
            positions = range(len(views.actions[key[1]]))
            places += [start + move for move in positions]
            numbers += [found.get(move, 0) for move in positions]
    parent, seen = np.array(list(starts), np.int64).reshape(-1, 2).T
    if not sparse:
        rest = np.setdiff1d(np.arange(len(views)), seen[parent == ANYWHERE])
        parent, seen = np.append(parent, np.full(len(rest), ANYWHERE)), np.append(seen, rest)
    widths = np.diff(views.first_action)[seen]
    probabilities = uniform_except(np.repeat(widths, widths), places, numbers)
    return StateStrategy(game, player, parent, seen, probabilities)


def uniform(game: StateGraph, player: int) -> StateStrategy:
    return from_mixes(game, player, {}, sparse=False)


def with_defaults(
    game: StateGraph,
    player: int,
    parent: np.ndarray,
    view: np.ndarray,
    probabilities: np.ndarray,
    default_move: np.ndarray,
) -> StateStrategy:
    """These rows, and at any other infoset the move of its view that `default_move` gives."""
    views = np.flatnonzero(default_move)
    first = offsets(np.diff(game.views[player].first_action)[views])
    pure = filled(int(first[-1]), 0, is_exact(probabilities))
    pure[first[:-1] + default_move[views]] = filled(len(views), 1, is_exact(pure))
    parent = np.append(parent, np.full(len(views), ANYWHERE))
    return StateStrategy(
        game, player, parent, np.append(view, views), np.append(probabilities, pure)
    )
