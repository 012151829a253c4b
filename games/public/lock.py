"""A lock in the public form: at some histories, the mixes of some hands."""

from collections.abc import Collection, Iterator, Mapping
from typing import cast

import numpy as np

from nashcheck.support.arrays import offsets, subtree_sums
from nashcheck.support.errors import PolicyError
from nashcheck.support.numbers import Number, filled, is_exact

from ..game import Game
from ..lock import Lock
from ..strategy import GivenMix, by_position, uniform_except
from .graph import PublicGraph
from .histories import PublicTree
from .notation import Locator, PublicNotation, infoset_name


class PublicLock(Lock):
    """`probabilities` has a row for each of `tree.moves_of(player)`, and a column for each hand.

    Where the tree holds one move of the player, it holds all. Of the tree given, only the ways to
    locked infosets are kept, so that equal locks have equal arrays.
    """

    def __init__(self, tree: PublicTree, player: int, probabilities: np.ndarray) -> None:
        graph, moves, deciding = tree.graph, tree.moves_of(player), tree.decisions_of(player)
        is_complete = np.all(tree.child_count[deciding] == graph.move_count[tree.state[deciding]])
        if not is_complete or probabilities.size != len(moves) * graph.hand_count[player]:
            raise PolicyError(f"player {player + 1}'s locks do not fit the game")
        possible = graph.possible(player, tree.state[moves])
        probabilities = probabilities.reshape(possible.shape) * possible
        kept = _ways_to(tree, player, moves[(probabilities != 0).any(axis=1)])
        parent = np.append(-1, (np.cumsum(kept) - 1)[tree.parent[kept][1:]])
        self.tree = PublicTree(graph, parent, tree.move[kept])
        widths = self.tree.child_count[self.tree.decisions_of(player)]
        super().__init__(player, probabilities[kept[moves]], widths)

    @property
    def index_arrays(self) -> dict[str, np.ndarray]:
        return {"parent": self.tree.parent, "move": self.tree.move}

    def nodes_in(self, whole: PublicTree) -> np.ndarray:
        """For each row, the node of the whole tree to which its move leads."""
        return self.tree.twins(whole)[self.tree.moves_of(self.player)]

    def rows_in(self, whole: PublicTree) -> np.ndarray:
        """For each node of the whole tree, the row of the move that leads to it, or -1."""
        rows = np.full(len(whole), -1)
        rows[self.nodes_in(whole)] = np.arange(len(self.probabilities))
        return rows

    def _rows(self) -> Iterator[tuple[str, tuple[str, ...], np.ndarray]]:
        tree, deciding = self.tree, self.tree.decisions_of(self.player)
        names, first = tree.graph.hands[self.player].names, offsets(tree.child_count[deciding])
        for run, hand in np.argwhere(self.fixed[first[:-1]]).tolist():
            node, row = deciding[run], self.probabilities[first[run] : first[run + 1], hand]
            name = infoset_name(names[hand], tree.histories[node])
            yield name, tree.graph.labels[tree.state[node]], row


def public_locks(game: Game) -> Mapping[int, PublicLock]:
    """The locks of a game that is known to be public."""
    return cast(Mapping[int, PublicLock], game.locks)


def lock_from_mixes(
    notation: PublicNotation, player: int, mixes: Mapping[str, GivenMix]
) -> PublicLock:
    graph, locator = notation.graph, Locator(notation, player)
    hands = graph.hand_count[player]
    lines: dict[tuple[int, ...], int] = {}  # each history that is given a probability
    places: list[tuple[int, int]] = []
    given: list[Number] = []
    for name, mix in mixes.items():
        hand, moves, state = locator(name)
        for move, probability in by_position(name, mix, graph.labels[state]).items():
            places.append((lines.setdefault((*moves, move), len(lines)), hand))
            given.append(probability)
    tree, rows = _tree_and_rows(graph, player, lines)
    nothing = np.zeros((len(tree.moves_of(player)), hands), dtype=np.int64)
    flat = [rows[line] * hands + hand for line, hand in places]
    return PublicLock(tree, player, uniform_except(nothing, flat, given))


def lock_from_tables(
    graph: PublicGraph, player: int, tables: Mapping[tuple[int, ...], np.ndarray]
) -> PublicLock:
    """After each line of moves, the probabilities by move and hand; 0 for a hand that is free."""
    lines = [(*moves, move) for moves, table in tables.items() for move in range(len(table))]
    tree, rows = _tree_and_rows(graph, player, lines)
    given = np.concatenate([*tables.values()])
    probabilities = filled((len(tree.moves_of(player)), given.shape[1]), 0, is_exact(given))
    probabilities[rows] = given
    return PublicLock(tree, player, probabilities)


def _tree_and_rows(
    graph: PublicGraph, player: int, lines: Collection[tuple[int, ...]]
) -> tuple[PublicTree, list[int]]:
    """The tree of lines that end in a move of the player, and the row of each such move."""
    tree = _with_all_moves(PublicTree.of_histories(graph, lines)[0], player)
    return tree, tree.moves_of(player).searchsorted([tree.find(line) for line in lines]).tolist()


def _with_all_moves(tree: PublicTree, player: int) -> PublicTree:
    """The tree with all of the player's moves, wherever it holds one."""
    deciding, graph = tree.decisions_of(player), tree.graph
    every_move = np.arange(graph.move_count.max())
    run, move = np.nonzero(every_move < graph.move_count[tree.state[deciding], None])
    return tree.with_moves(deciding[run], move)


def _ways_to(tree: PublicTree, player: int, nodes: np.ndarray) -> np.ndarray:
    """Marks the histories on the way to some nodes, and the player's other moves beside those."""
    on_the_way = subtree_sums(tree, np.bincount(nodes, minlength=len(tree))) > 0
    gone_on = np.bincount(tree.parent[1:], on_the_way[1:], len(tree)) > 0
    kept = on_the_way | ((tree.mover == player) & gone_on[tree.parent])
    kept[0] = True
    return kept
