"""Best responses in the public form, visiting only what a strategy reaches.

Histories that share a state are handled together, as the rows of a table over hands. The
*player* owns the strategy, and the *opponent* responds to it.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

import numpy as np

from ..definition import CHANCE, TERMINAL
from ..errors import PolicyError
from ..public.strategy import PublicStrategy
from ..support.numbers import filled
from .mixes import checked_mixes
from .payoffs import EndingValues, payoffs_of, rules_of

# Tables are worked on in pieces of about this many numbers, which stay in the processor's cache.
_PIECE = 1 << 17


class PublicBestResponse:
    """The opponent's best response to a strategy, as a value for each node and opposing hand.

    Values are the first player's payoff, weighted by the player's reach and hand weights.
    """

    def __init__(self, strategy: PublicStrategy, exact: bool) -> None:
        self.tree, self.graph, self.player = strategy.tree, strategy.game.graph, strategy.player
        self._payoffs = payoffs_of(strategy.game, exact)
        self._best = np.minimum if self.player == 0 else np.maximum
        self._reach, self._reach_row = reach_of(strategy, exact)
        reached = (self._reach != 0).any(axis=1)[self._reach_row]
        self.values = filled((len(self.tree), self.graph.hand_count[1 - self.player]), 0, exact)
        rows = max(1, _PIECE // max(self.graph.hand_count))
        for state in reversed(range(len(self.graph.kind))):
            nodes = self.tree.by_state[state]
            nodes = nodes[reached[nodes]]
            for start in range(0, len(nodes), rows):
                self._settle(state, nodes[start : start + rows])

    def _endings(self, nodes: np.ndarray) -> EndingValues:
        return EndingValues(self._payoffs, self.player, self._reach[self._reach_row[nodes]])

    def _settle(self, state: int, nodes: np.ndarray) -> None:
        tree, kind = self.tree, self.graph.kind[state]
        if kind == TERMINAL:
            self.values[nodes] = self._endings(nodes).by_hand(state)
        elif kind == self.player:
            if (silent := nodes[tree.child_count[nodes] == 0]).size:
                self.values[silent] = self._off_tree(state, self._endings(silent))
            for sibling in range(int(tree.child_count[nodes].max())):
                nodes = nodes[tree.child_count[nodes] > sibling]
                self.values[nodes] += self.values[tree.first_child[nodes] + sibling]
        else:
            self.values[nodes] = self._over_all_moves(state, nodes)

    def _over_all_moves(self, state: int, nodes: np.ndarray) -> np.ndarray:
        """The values where chance or the opponent moves, into the tree or out of it."""
        graph, endings = self.graph, self._endings(nodes)
        chance = graph.kind[state] == CHANCE
        combine = np.add if chance else self._best
        neutral = 0 if chance else (np.inf if self.player == 0 else -np.inf)
        result = np.full_like(self.values[nodes], neutral)
        # Most moves leave the tree and end at once. Those are compared class by class.
        by_class: dict[Hashable, tuple[int, np.ndarray]] = {}
        for move, successor in enumerate(graph.successors(state).tolist()):
            children = self.tree.child(nodes, move)
            inside = children >= 0
            result[inside] = combine(result[inside], self.values[children[inside]])
            if inside.all():
                continue
            successor = self._after_defaults(successor)
            if classed := endings.by_class(successor):
                key, values = classed
                values[inside] = neutral
                if key in by_class:
                    values = combine(by_class[key][1], values)
                by_class[key] = (successor, values)
            else:
                values = self._off_tree(successor, endings)
                result[~inside] = combine(result[~inside], values[~inside])
        for ending, values in by_class.values():
            combine(result, endings.to_hands(ending, values), out=result)
        return result

    def _after_defaults(self, state: int) -> int:
        while self.graph.kind[state] == self.player:
            state = int(self.graph.successors(state)[self.graph.default[state]])
        return state

    def _off_tree(self, state: int, endings: EndingValues) -> np.ndarray:
        """The values where the player makes only default moves from here on."""
        start = self._after_defaults(state)
        following: dict[int, list[int]] = {}
        pending = [start]
        while pending:
            if (state := pending.pop()) not in following:
                following[state] = [
                    *map(self._after_defaults, self.graph.successors(state).tolist())
                ]
                pending += following[state]
        values: dict[int, np.ndarray] = {}
        for state in sorted(following, reverse=True):
            if self.graph.kind[state] == TERMINAL:
                values[state] = endings.by_hand(state)
            else:
                combine = np.add if self.graph.kind[state] == CHANCE else self._best
                values[state] = combine.reduce([values[after] for after in following[state]])
        return values[start]


def mixes_of(strategy: PublicStrategy, exact: bool) -> np.ndarray:
    tree, player = strategy.tree, strategy.player
    deciding = np.flatnonzero((tree.kind == player) & (tree.child_count > 0))
    widths, names = tree.child_count[deciding], tree.graph.hands[player].names
    if strategy.probabilities.shape != (widths.sum(), len(names)):
        raise PolicyError(f"player {player + 1}'s strategy does not fit the game")

    def name(run: int, hand: int) -> str:
        return f"player {player + 1}'s infoset '{names[hand]}|{tree.histories[deciding[run]]}'"

    return checked_mixes(strategy.probabilities, widths, exact, name)


def reach_of(strategy: PublicStrategy, exact: bool) -> tuple[np.ndarray, np.ndarray]:
    """Rows of the player's reach over hands, weights included, and each node's row."""
    tree = strategy.tree
    weights = payoffs_of(strategy.game, exact).weights
    reach = np.concatenate(([weights[strategy.player]], mixes_of(strategy, exact)))
    row = strategy.row + 1
    for level in tree.levels:
        own, above = row[level], row[tree.parent[level]]
        reach[own[own > 0]] *= reach[above[own > 0]]
        row[level] = np.where(own > 0, own, above)
    return reach, row


def against_best_response(strategy: PublicStrategy, exact: bool) -> Any:
    weights = payoffs_of(strategy.game, exact).weights
    return PublicBestResponse(strategy, exact).values[0] @ weights[1 - strategy.player]


def expected_payoff(first: PublicStrategy, second: PublicStrategy, exact: bool) -> Any:
    """Follows the histories that both reach, each as a node and a row of reach in both trees."""
    graph, strategies = first.game.graph, (first, second)
    reach, rows = zip(*(reach_of(strategy, exact) for strategy in strategies), strict=True)
    alive = [(table != 0).any(axis=1) for table in reach]
    total = filled(1, 0, exact)[0]
    arriving: defaultdict[int, list[np.ndarray]] = defaultdict(list)
    arriving[0].append(np.zeros((2, 2, 1), dtype=np.int64))
    for state, kind in enumerate(graph.kind.tolist()):
        if state not in arriving:
            continue
        nodes, row = np.concatenate(arriving.pop(state), axis=2)
        if kind == TERMINAL:
            values = EndingValues(payoffs_of(first.game, exact), 0, reach[0][row[0]]).by_hand(state)
            total += (values * reach[1][row[1]]).sum()
        for move, successor in enumerate(graph.successors(state).tolist()):
            children = np.array([strategies[p].tree.child(nodes[p], move) for p in (0, 1)])
            next_row, played = row.copy(), np.ones(nodes.shape[1], dtype=bool)
            if kind != CHANCE:
                stored = children[kind] >= 0
                next_row[kind, stored] = rows[kind][children[kind, stored]]
                played = stored & alive[kind][next_row[kind]]
                if move == graph.default[state]:
                    played |= (nodes[kind] < 0) | (
                        strategies[kind].tree.child_count[nodes[kind]] == 0
                    )
            if played.any():
                arriving[successor].append(np.array([children, next_row])[:, :, played])
    return total


def most_roundings(strategy: PublicStrategy) -> Any:
    return rules_of(strategy.game).roundings


def largest_payoff(strategy: PublicStrategy) -> float:
    return rules_of(strategy.game).largest_payoff
