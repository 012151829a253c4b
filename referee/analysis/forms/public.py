"""The values of a player's moves in the public form, without laying out the game.

See `../action_values.py`. As in the referee, `player` owns the opposing strategy.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nashcheck.games.definition import CHANCE, TERMINAL
from nashcheck.games.public.graph import PublicGraph
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.notation import Locator
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.support.numbers import as_kind, filled

from ... import too_coarse
from ...public.payoffs import EndingValues
from ...public.plain_walk import PublicBestResponse
from ...public.reach import mixes_of

# Histories are advised in pieces of about this many numbers.
_PIECE = 1 << 20


class _Histories(NamedTuple):
    """Histories of one state that both players reach."""

    number: np.ndarray  # in the order in which the walk found them
    node: np.ndarray  # in the opposing strategy's tree, or -1
    row: np.ndarray  # of the opposing strategy's reach
    own_node: np.ndarray  # in the advised player's tree, or -1
    own_reach: np.ndarray  # history by hand

    def where(self, chosen: np.ndarray | slice) -> "_Histories":
        return _Histories(*(column[chosen] for column in self))


class _Trail:
    """The histories that a walk has found, each as an earlier one and a move."""

    def __init__(self) -> None:
        self.parent, self.move = [-1], [-1]

    def extend(self, parents: np.ndarray, move: int) -> np.ndarray:
        self.parent += parents.tolist()
        self.move += [move] * len(parents)
        return np.arange(len(self.parent) - len(parents), len(self.parent))

    def history(self, number: int, graph: PublicGraph) -> str:
        moves = []
        while number:
            moves.append(self.move[number])
            number = self.parent[number]
        return PublicTree.of_histories(graph, [moves[::-1]])[0].histories[-1]


class PublicActionValues(PublicBestResponse):
    def __init__(self, opposing: PublicStrategy, then: PublicStrategy | None = None) -> None:
        exact = self._exact = too_coarse(opposing)
        self._then = (_mixes_by_node(then, exact), opposing.tree.twins(then.tree)) if then else None
        super().__init__(opposing, exact)
        self._game, self._advised = opposing.game, 1 - opposing.player
        self._weights = self.graph.deal.weights(exact)[self._advised]
        # What turns a hand's meetings with the opponent's reach into chances.
        self._dealing = self._weights / as_kind(np.array(self.graph.deal.mass), exact)

    def at(self, infoset: str) -> tuple[Sequence[str], float, np.ndarray]:
        graph = self.graph
        hand, moves, _ = Locator(self._game.notation, self._advised)(infoset)
        state, node, row, chance = self._follow(moves)
        compatible = graph.deal.allows(self._advised, hand)
        facing = graph.possible(self.player, state) & compatible
        reach = chance * float(self._reach.table[row[0], facing].sum() * self._dealing[hand])
        return graph.labels[state], reach, self._move_values(state, node, row)[:, 0, hand]

    def of_all_hands(self, moves: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Each move's worth with each hand, and the opponent's reach that the hand can meet."""
        graph = self.graph
        state, node, row, chance = self._follow(moves)
        reach = self._reach.table[row[0]] * graph.possible(self.player, state)
        met = graph.deal.unblocked(self._advised, reach)
        if not self._exact:
            # Card removal subtracts, so what is left of a hand that meets nothing is rounding.
            met[met < 1e-10 * reach.sum()] = 0
        dealt = chance * as_kind(met * self._dealing, exact=False)
        met = chance * as_kind(met, exact=False)
        worths = self._move_values(state, node, row)[:, 0] / np.where(dealt > 0, dealt, np.nan)
        worths = np.clip(worths, *self._game.payoff_range)
        return float(self._game.constant_sum) - worths if self._advised else worths, met

    def _follow(self, moves: Sequence[int]) -> tuple[int, np.ndarray, np.ndarray, float]:
        """The state, node and row after these moves, and chance's part in getting there."""
        state, node, row, chance = 0, np.array([0]), np.array([0]), 1.0
        for move in moves:
            node, row, played = self._reach.step(state, node, row, move)
            chance *= self.graph.chance_of(state, move) if played[0] else 0.0
            state = int(self.graph.successors(state)[move])
        return state, node, row, chance

    def worst(self, own: PublicStrategy, count: int) -> Iterator[tuple[float, float, str, str]]:
        mixes_at = _mixes_by_node(own, exact=False)
        trail, found = _Trail(), []

        def play(state: int, here: _Histories, gains: np.ndarray) -> np.ndarray:
            mixes, offered = mixes_at(state, here.own_node), gains.copy()
            for move, after in enumerate(self.graph.successors(state).tolist()):
                # A move that the opponent has no answer to would only seem to be better.
                if self._then and self._opponent_moves_from[after]:
                    offered[move, self.tree.child(here.node, move) < 0] = -np.inf
            missed = np.maximum(offered.max(axis=0) - gains, 0)
            losses = here.own_reach * (mixes * missed).sum(axis=0)
            for place in np.argsort(-losses, axis=None, kind="stable")[:count].tolist():
                history, hand = divmod(place, losses.shape[1])
                if (loss := float(losses[history, hand])) > 0:
                    own_reach = float(here.own_reach[history, hand])
                    better = self.graph.labels[state][offered[:, history, hand].argmax()]
                    found.append((loss, own_reach, hand, int(here.number[history]), better))
            return mixes

        self._walk(trail, play, own.tree)
        found.sort(key=lambda each: -each[0])
        for loss, own_reach, hand, number, better in found[:count]:
            history = trail.history(number, self.graph)
            yield loss, own_reach, self._game.infoset_name(self._advised, hand, history), better

    def best_response(self) -> PublicStrategy:
        trail = _Trail()
        deciding, choices = [np.zeros(0, int)], [np.zeros((0, len(self._weights)), np.int32)]

        def play(state: int, here: _Histories, gains: np.ndarray) -> np.ndarray:
            best, held = gains.argmax(axis=0), here.own_reach > 0
            # Hands that never get here follow one that does, so that they add no history.
            followed = np.take_along_axis(best, held.argmax(axis=1)[:, None], axis=1)
            best = np.where(held, best, followed).astype(np.int32)
            deciding.append(here.number)
            choices.append(best)
            return best == np.arange(len(gains))[:, None, None]

        self._walk(trail, play, self.tree)
        tree, node = PublicTree.sorted_from(self.graph, *map(np.array, (trail.parent, trail.move)))
        position = np.zeros(len(tree), dtype=np.int64)
        position[node[np.concatenate(deciding)]] = np.arange(sum(map(len, deciding)))
        moves = tree.moves_of(self._advised)
        chosen = np.concatenate(choices)[position[tree.parent[moves]]] == tree.move[moves, None]
        return PublicStrategy(self._game, self._advised, tree, chosen.astype(np.float64))

    @cached_property
    def _opponent_moves_from(self) -> np.ndarray:
        """By state: whether the opponent may yet move. After an all-in, only chance does."""
        moves = self.graph.kind == self.player
        for state in reversed(range(len(moves))):
            moves[state] |= moves[self.graph.successors(state)].any()
        return moves

    def _walk(
        self,
        trail: _Trail,
        play: Callable[[int, _Histories, np.ndarray], np.ndarray],
        own_tree: PublicTree,
    ) -> None:
        """Visit what both reach. `play` turns gains, move by history by hand, into mixes."""
        graph, hands, root = self.graph, len(self._weights), np.array([0])
        arriving: defaultdict[int, list[_Histories]] = defaultdict(list)
        arriving[0].append(_Histories(root, root, root, root, np.ones((1, hands))))
        for state, kind in enumerate(graph.kind.tolist()):
            if state not in arriving or kind == TERMINAL:
                continue
            histories = _Histories(*map(np.concatenate, zip(*arriving.pop(state), strict=True)))
            rows = max(1, _PIECE // (hands * int(graph.move_count[state])))
            for start in range(0, len(histories.number), rows):
                here = histories.where(slice(start, start + rows))
                if kind == self._advised:
                    values = self._move_values(state, here.node, here.row)
                    mixes = self._played(play, state, here, values if kind == 0 else -values)
                for move, successor in enumerate(graph.successors(state).tolist()):
                    node, row, played = self._reach.step(state, here.node, here.row, move)
                    reach = here.own_reach
                    if kind == self._advised:
                        reach = reach * mixes[move]
                        played = reach.any(axis=1)
                    if played.any():
                        own_node = own_tree.child(here.own_node, move)
                        after = _Histories(here.number, node, row, own_node, reach).where(played)
                        after = after._replace(number=trail.extend(after.number, move))
                        if graph.kind[successor] != TERMINAL:
                            arriving[successor].append(after)

    def _played(
        self, play: Callable, state: int, here: _Histories, gains: np.ndarray
    ) -> np.ndarray:
        """A locked hand has no choice, so the moves of its mix pass for its best."""
        if self._locked is None:
            return play(state, here, gains)
        fixed, locked = self._locked.at(self._children(state, here.node), exact=False)
        return np.where(fixed, locked, play(state, here, np.where(fixed, locked > 0, gains)))

    def _over_all_moves(self, state: int, nodes: np.ndarray) -> np.ndarray:
        if self._then is None or self.graph.kind[state] == CHANCE:
            return super()._over_all_moves(state, nodes)
        mixes_at, twin = self._then
        rows = self._reach.row[nodes]
        return (mixes_at(state, twin[nodes]) * self._unweighted(state, nodes, rows)).sum(axis=0)

    def _move_values(self, state: int, nodes: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """The value of each move, history and hand."""
        return as_kind(self._unweighted(state, nodes, rows) * self._weights, exact=False)

    def _unweighted(self, state: int, nodes: np.ndarray, rows: np.ndarray) -> np.ndarray:
        endings = EndingValues(self._payoffs, self.player, self._reach.table[rows])
        values = []
        for move, successor in enumerate(self.graph.successors(state).tolist()):
            children = self.tree.child(nodes, move)
            values.append(self.values[children])
            outside = children < 0
            if outside.any():
                values[-1][outside] = self._off_tree(successor, endings)[outside]
        return np.array(values)


def _mixes_by_node(own: PublicStrategy, exact: bool) -> Callable[[int, np.ndarray], np.ndarray]:
    """From a state and nodes of the strategy's tree, or -1, to its mixes by move, node and hand."""
    graph, stored = own.game.graph, mixes_of(own, exact)
    stored = np.vstack((stored, filled(graph.hand_count[own.player], 0, exact)))

    def mixes_at(state: int, nodes: np.ndarray) -> np.ndarray:
        children = np.array([own.tree.child(nodes, m) for m in range(graph.move_count[state])])
        mixes = stored[np.where(children >= 0, own.row[children], -1)]
        mixes[graph.default[state], (children < 0).all(axis=0)] = 1
        return mixes

    return mixes_at
