"""The values of a player's moves in a state game, found on demand. See `../action_values.py`."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import count as counter

import numpy as np

from nashcheck.games.definition import TERMINAL
from nashcheck.games.state.names import SEPARATOR, written
from nashcheck.games.state.playout import Side, Visits, at_start, merged, playout
from nashcheck.games.state.rows import ANYWHERE, FIRST
from nashcheck.games.state.strategy import StateStrategy, from_mixes, read_name
from nashcheck.support.errors import PolicyError

from ...state.opponent import mixes_of

# The costliest infosets are sought among so many, those where most is at stake first.
_MOST_EXAMINED = 2_000


class StateActionValues:
    def __init__(self, opposing: StateStrategy, then: StateStrategy | None = None) -> None:
        from ...state.search import Search  # numba loads slowly

        self._game, self._player = opposing.game, 1 - opposing.player
        self._views, self._search = self._game.views[self._player], Search(opposing)
        self._opposing, self._then = _side(opposing), _side(then) if then else None
        nothing = from_mixes(self._game, self._player, {}, sparse=True)
        self._waiting = Side(nothing.rows, np.empty(0), partial=True)

    def at(self, infoset: str) -> tuple[Sequence[str], float, np.ndarray]:
        memory, moves, last = read_name(self._views, infoset)
        if memory == ANYWHERE:
            raise PolicyError(f"{infoset!r} stands for many infosets, whose moves differ in worth")
        actions, turns = self._views.actions[last], self._next_turns(at_start(exact=False))
        for view, move in moves:
            turns = self._next_turns(self._after(turns[view], move)) if view in turns else {}
        if last not in turns:
            return actions, 0.0, np.zeros(len(actions))
        return actions, float(turns[last].reach.sum()), self._values(turns[last], moves, last)

    def worst(self, own: StateStrategy, count: int) -> Iterator[tuple[float, float, str, str]]:
        least, most = self._game.payoff_range
        found: list[tuple[float, float, str, str]] = []
        pending: list[tuple] = []
        ties = counter()

        def add(start: str, moves: list[tuple[int, int]], reach: float, after: Visits) -> None:
            for view, visits in self._next_turns(after).items():
                stake = reach * visits.reach.sum() * (most - least)
                name = start + written(self._views.names[view])
                heapq.heappush(pending, (-stake, next(ties), name, moves, view, reach, visits))

        add("", [], 1.0, at_start(exact=False))
        for _ in range(_MOST_EXAMINED):
            if not pending or (found and len(found) == count and -pending[0][0] <= found[-1][0]):
                break
            *_, name, moves, view, reach, visits = heapq.heappop(pending)
            actions, mix = self._views.actions[view], np.array([*own.mix(name).values()], float)
            gains = self._values(visits, moves, view) * (-1 if self._player else 1)
            if (loss := reach * float(mix @ (gains.max() - gains))) > 0:
                found = heapq.nlargest(
                    count, [*found, (loss, reach, name, actions[gains.argmax()])]
                )
            for move in np.flatnonzero(mix).tolist():
                start = f"{name}{SEPARATOR}{written(actions[move])}{SEPARATOR}"
                onward = reach * float(mix[move])
                add(start, [*moves, (view, move)], onward, self._after(visits, move))
        return iter(found)

    def best_response(self) -> StateStrategy:
        return self._search.response()[1]

    def _values(self, visits: Visits, before: list[tuple[int, int]], view: int) -> np.ndarray:
        moves = range(len(self._views.actions[view]))
        if self._then is None:
            memory = visits.memory[:, 1 - self._player]
            return self._search.values_of_moves(visits.state, memory, visits.reach, moves)
        values, payoffs = np.zeros(len(moves)), self._game.payoff_array(exact=False)
        for move in moves:
            after = self._after(visits, move)
            after.memory[:, self._player] = self._then.rows.recall(FIRST, [*before, (view, move)])
            for mover, ended, _ in playout(self._game, self._sides(self._then), after):
                if mover == TERMINAL:
                    values[move] += ended.reach @ payoffs[~ended.state]
        return values

    def _next_turns(self, start: Visits) -> dict[int, Visits]:
        steps = playout(self._game, self._sides(self._waiting), start)
        if not (parts := [visits for mover, visits, _ in steps if mover == self._player]):
            return {}
        visits = merged(parts)
        views = self._game.view[visits.state]
        return {view: visits.only(views == view) for view in np.unique(views).tolist()}

    def _after(self, visits: Visits, move: int) -> Visits:
        following = self._game.child[self._game.first_child[visits.state] + move]
        return Visits(following, visits.memory.copy(), visits.reach)

    def _sides(self, own: Side) -> tuple[Side, Side]:
        return (self._opposing, own) if self._player else (own, self._opposing)


def _side(strategy: StateStrategy) -> Side:
    return Side(strategy.rows, mixes_of(strategy, exact=False))
