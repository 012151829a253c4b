"""The game from one state on: trees of its histories, its locks, and strategies in it."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from nashcheck.games.public import subtrees
from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.histories import PublicTree, is_default
from nashcheck.games.public.lock import public_locks
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.support.arrays import offsets, runs
from nashcheck.support.jit import when_worthwhile

from .dominance import States, better_moves
from .endings import Endings, endings_of

# Dominance is looked for up to so many edges times hands, and pairs of hands.
_MOST_COMPARED, _MOST_PAIRS = 8_000_000, 50_000_000
NO_TABLE = np.zeros((0, 0))
_better_moves = when_worthwhile(better_moves)


class Subgames:
    """What the subgames of one game share. Nothing here reads a state above the one asked for."""

    def __init__(self, game: PublicGame) -> None:
        self.game, self.graph = game, game.graph
        self.required = subtrees.required_edges(game.graph)
        self.quick_endings = subtrees.quick_endings(game.graph).astype(np.int64)
        self.locks = public_locks(game)
        self._endings: dict[int, tuple[Endings, Endings]] = {}

    def whole(self) -> "Subgame":
        return Subgame(self, 0, dict.fromkeys(self.locks, 0))

    def endings_below(self, states: np.ndarray) -> tuple[Endings, Endings]:
        """Those that were listed for an earlier state serve each state below it."""
        if states[0] not in self._endings:
            self._endings |= dict.fromkeys(states.tolist(), endings_of(self.graph, states))
        return self._endings[states[0]]


class Subgame:
    """`lock_nodes` has this history's node in the tree of each player's locks, if that holds it."""

    def __init__(self, shared: Subgames, state: int, lock_nodes: dict[int, int]) -> None:
        self.shared, self.graph, self.state = shared, shared.graph, state
        self.lock_nodes = lock_nodes

    def after(self, move: int) -> "Subgame":
        locks = self.shared.locks
        nodes = {p: int(locks[p].tree.child(np.array(n), move)) for p, n in self.lock_nodes.items()}
        held = {player: node for player, node in nodes.items() if node >= 0}
        return Subgame(self.shared, int(self.graph.successors(self.state)[move]), held)

    @cached_property
    def locked_hands(self) -> np.ndarray:
        """Which of the mover's hands have a locked mix here."""
        player = int(self.graph.kind[self.state])
        if player in self.lock_nodes:
            lock, node = self.shared.locks[player], self.lock_nodes[player]
            if lock.tree.child_count[node]:
                row = lock.tree.moves_of(player).searchsorted(lock.tree.first_child[node])
                return lock.fixed[row]
        return np.zeros(self.graph.hand_count[player], dtype=bool)

    def locked(self, player: int, tree: PublicTree) -> np.ndarray:
        """The locked mixes at the player's moves in a tree, as a `Walker` takes them."""
        if player not in self.lock_nodes:
            return NO_TABLE
        lock = self.shared.locks[player]
        twin = tree.twins(lock.tree, self.lock_nodes[player])[tree.moves_of(player)]
        table = np.full((len(twin), self.graph.hand_count[player]), -1.0)
        table[twin >= 0] = lock.floats[lock.tree.moves_of(player).searchsorted(twin[twin >= 0])]
        return table

    @cached_property
    def states(self) -> np.ndarray:
        """This state and those below it, in the graph's order."""
        graph, found = self.graph, np.zeros(len(self.graph.kind), dtype=bool)
        level = np.array([self.state])
        while level.size:
            found[level] = True
            after = graph.target[runs(graph.first_edge[level], graph.move_count[level])]
            level = np.unique(after[~found[after]])
        return np.flatnonzero(found)

    @cached_property
    def endings(self) -> tuple[Endings, Endings]:
        return self.shared.endings_below(self.states)

    def tree(
        self, parent: np.ndarray, move: np.ndarray, most_nodes: float = np.inf
    ) -> tuple[PublicTree, np.ndarray]:
        """These histories, all first or locked moves and what they require; and each one's node."""
        first = np.arange(self.graph.move_count[self.state])
        parents, moves = np.append(parent, 0 * first), np.append(move, first)
        for player, start in self.lock_nodes.items():
            above, made = _histories_below(self.shared.locks[player].tree, start)
            parents = np.append(parents, np.where(above[1:] > 0, above[1:] + len(moves) - 1, 0))
            moves = np.append(moves, made[1:])
        tree, node = subtrees.completed(
            self.graph, parents, moves, self.shared.required, most_nodes, self.state
        )
        return tree, node[: len(parent)]

    def undominated(self, table: np.ndarray) -> np.ndarray:
        """The mover's mixes, move by hand, with each dominated move's chance on a better one."""
        graph, states = self.graph, self.states
        counts, (first, second) = graph.move_count[states], graph.hand_count
        if counts.sum() * table.shape[1] > _MOST_COMPARED or first * second > _MOST_PAIRS:
            return table
        target = states.searchsorted(graph.target[runs(graph.first_edge[states], counts)])
        below = States(graph.kind[states], graph.ending[states], offsets(counts), target)
        player, hands = int(below.kind[0]), np.arange(table.shape[1])
        compatible = np.array(
            graph.deal.compatible.T if player else graph.deal.compatible, order="C"
        )
        asked = np.ascontiguousarray((table > 0) & ~self.locked_hands)
        own, steps = np.arange(len(table))[:, None], 10 * len(target) * len(hands)
        for _ in table:  # the better move may be dominated too
            better = _better_moves(steps, below, self.endings[player], compatible, asked)
            if (better == own).all():
                break
            moved = np.zeros(table.shape)
            np.add.at(moved, (better, hands), table)
            table, asked = moved, (moved > 0) & (table == 0)
        return table


class Plan(NamedTuple):
    """A strategy from one node of its tree on. At node -1, it makes default moves."""

    strategy: PublicStrategy
    node: int

    def after(self, move: int) -> "Plan":
        return Plan(self.strategy, int(self.strategy.tree.child(np.array(self.node), move)))

    def size(self) -> int:
        """How many nodes it stores."""
        return sum(map(len, _levels_below(self.strategy.tree, self.node)))

    def tree(self, subgame: Subgame) -> PublicTree:
        return subgame.tree(*_histories_below(self.strategy.tree, self.node))[0]

    def over(self, tree: PublicTree) -> np.ndarray:
        """Its mixes, as a row for each of the player's moves in a subgame's tree."""
        strategy = self.strategy
        moves, twin = tree.moves_of(strategy.player), tree.twins(strategy.tree, self.node)
        rows = np.zeros((len(moves), tree.graph.hand_count[strategy.player]))
        stored = twin[moves] >= 0
        rows[stored] = strategy.rows_at(twin[moves[stored]])
        rows[strategy.tree.is_leaf(twin[tree.parent[moves]]) & is_default(tree)[moves]] = 1
        return rows


def _levels_below(tree: PublicTree, node: int) -> list[range]:
    levels = [range(node, node + 1)]
    while node >= 0 and levels[-1]:
        levels.append(range(tree.first_child[levels[-1].start], tree.first_child[levels[-1].stop]))
    return levels


def _histories_below(tree: PublicTree, node: int) -> tuple[np.ndarray, np.ndarray]:
    """The parents and the moves of the subtree under a node, numbered from 0."""
    nodes = np.concatenate([np.arange(each.start, each.stop) for each in _levels_below(tree, node)])
    return np.append(-1, nodes.searchsorted(tree.parent[nodes[1:]])), tree.move[nodes]
