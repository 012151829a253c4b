"""A strategy in the public form: vectors over hands, at the public histories that it stores."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

import numpy as np

from nashcheck.support.arrays import along_paths
from nashcheck.support.numbers import Number, filled

from ..definition import CHANCE, TERMINAL
from ..strategy import (
    LEAST_REACHED,
    GivenMix,
    Mix,
    Profile,
    Strategy,
    Turn,
    by_position,
    uniform_except,
)
from .game import PublicGame
from .histories import PublicTree, is_default
from .lock import public_locks
from .notation import Locator


@dataclass(eq=False)
class PublicStrategy(Strategy):
    """Each hand's mix, at the player's decisions that have children in `tree`.

    A move that the tree lacks there has probability 0. At any other decision, in the tree or
    outside it, the player makes the default move. In a locked game the tree becomes the whole one,
    and the locked mixes take the place of any others.
    """

    game: PublicGame
    player: int
    tree: PublicTree
    probabilities: np.ndarray  # a row for each of `tree.moves_of(player)`, a column for each hand

    def __post_init__(self) -> None:
        if self.game.locks and not self.tree.is_whole:
            whole = PublicTree.whole(self.game.graph)
            self.probabilities, self.tree = self.over(whole), whole
            del self.row
        if lock := public_locks(self.game).get(self.player):
            rows = self.row[lock.nodes_in(self.tree)]
            self.probabilities = lock.written_into(self.probabilities, rows)

    @cached_property
    def row(self) -> np.ndarray:
        """For each node, the row of the move that leads to it; -1 if that is not the player's."""
        moves = self.tree.moves_of(self.player)
        row = np.full(len(self.tree), -1)
        row[moves] = np.arange(len(moves))
        return row

    def table(self, node: int, state: int) -> np.ndarray:
        """The probabilities, move by hand, at a node (-1 outside the tree) in a given state."""
        graph, tree = self.game.graph, self.tree
        table = filled((int(graph.move_count[state]), graph.hand_count[self.player]), 0, self.exact)
        if node < 0 or tree.child_count[node] == 0:
            table[graph.default[state]] += 1
        else:
            children = slice(tree.first_child[node], tree.first_child[node + 1])
            table[tree.move[children]] = self.probabilities[self.row[children]]
        return table

    def table_after(self, moves: Sequence[int], state: int) -> np.ndarray:
        """The same at a history, which leads to that state."""
        return self.table(self.tree.find(moves), state)

    def rows_at(self, nodes: np.ndarray) -> np.ndarray:
        """The probabilities of the player's moves that lead to these nodes."""
        return self.probabilities[self.row[nodes]]

    def over(self, tree: PublicTree) -> np.ndarray:
        """`probabilities` for the moves of another tree. Those of moves that it lacks are lost."""
        moves, twin = tree.moves_of(self.player), tree.twins(self.tree)
        rows = filled((len(moves), tree.graph.hand_count[self.player]), 0, self.exact)
        stored = twin[moves] >= 0
        rows[stored] = self.rows_at(twin[moves[stored]])
        rows[self.tree.is_leaf(twin[tree.parent[moves]]) & is_default(tree)[moves]] += 1
        return rows

    def mix(self, infoset: str) -> Mix:
        hand, moves, state = Locator(self.game.notation, self.player)(infoset)
        numbers = self._plain(self.table_after(moves, state)[:, hand])
        return dict(zip(self.game.graph.labels[state], numbers, strict=True))

    def mixes(self) -> Iterator[tuple[str, Mix]]:
        for history, state, table in self._tables():
            for hand in np.flatnonzero(self.game.graph.possible(self.player, state)).tolist():
                mix = zip(self.game.graph.labels[state], self._plain(table[:, hand]), strict=True)
                yield self.game.infoset_name(self.player, hand, history), dict(mix)

    def departures(self) -> Iterator[tuple[str, Mix]]:
        graph = self.game.graph
        for history, state, table in self._tables():
            played = table != 0
            departs = played.sum(axis=0) > played[graph.default[state]]
            for hand in np.flatnonzero(departs & graph.possible(self.player, state)).tolist():
                moves = np.flatnonzero(played[:, hand]).tolist()
                labels = [graph.labels[state][move] for move in moves]
                mix = zip(labels, self._plain(table[moves, hand]), strict=True)
                yield self.game.infoset_name(self.player, hand, history), dict(mix)

    @property
    def sparse(self) -> bool:
        states = self.tree.state[self.tree.decisions_of(self.player)]
        stored = int(self.game.graph.possible(self.player, states).sum())
        return stored < self.game.size.infosets[self.player]

    @property
    def index_arrays(self) -> dict[str, np.ndarray]:
        return {"parent": self.tree.parent, "move": self.tree.move}

    def reach(self) -> np.ndarray:
        """For each node and hand, the chance that the player makes all own moves to there."""
        reach = np.ones((len(self.tree), self.tree.graph.hand_count[self.player]))
        reach[self.tree.moves_of(self.player)] = self.probabilities
        return along_paths(np.multiply, self.tree, reach)

    def reach_of_infosets(self, opposing: "PublicStrategy") -> tuple[np.ndarray, np.ndarray]:
        tree, graph, player = self.tree, self.game.graph, self.player
        # Chance's part and the opponent's, by node and opposing hand.
        others = np.ones((len(tree), graph.hand_count[1 - player]))
        others[0] = graph.weights[1 - player]
        others[tree.moves_of(1 - player)] = opposing.over(tree)
        for node in tree.moves_of(CHANCE).tolist():
            others[node] = graph.chance_of(tree.state[tree.parent[node]], tree.move[node])
        nodes = tree.decisions_of(player)
        held, facing = (graph.possible(p, tree.state[nodes]) for p in (player, 1 - player))
        met = graph.deal.unblocked(player, along_paths(np.multiply, tree, others)[nodes] * facing)
        own = self.reach()[nodes]
        both = own * graph.weights[player] * np.maximum(met, 0) / float(graph.deal.mass)
        return both[held], own[held]

    def reach_after(self, moves: Sequence[int]) -> np.ndarray:
        """Each hand's reach at one history, which may lie outside the tree."""
        graph = self.game.graph
        reach, state = np.ones(graph.hand_count[self.player]), 0
        for step, move in enumerate(moves):
            if graph.kind[state] == self.player:
                reach *= self.table_after(moves[:step], state)[move].astype(np.float64)
            state = int(graph.successors(state)[move])
        return reach

    def first_turns(self, history: Sequence[str], hand: int | str | None) -> list[Turn]:
        reach = self.reach_after(self.game.graph.follow(history)[0])
        return [
            turn._replace(reached=bool(reach[held] > LEAST_REACHED))
            for held in range(len(reach))
            if hand in (None, held)
            for turn in self._next_turns(held, list(history))
        ]

    def turns_after(self, infoset: str, hand: int | None, move: str) -> list[Turn]:
        assert hand is not None
        return self._next_turns(hand, [*infoset.partition("|")[2].split(), move])

    def _next_turns(self, hand: int, history: list[str]) -> list[Turn]:
        graph, turns = self.game.graph, []
        pending: list[tuple[int, list[str]]] = [(graph.follow(history)[1], [])]
        while pending:
            state, seen = pending.pop()
            if graph.kind[state] == TERMINAL or not graph.possible(self.player, state)[hand]:
                continue
            if graph.kind[state] == self.player:
                infoset = self.game.infoset_name(self.player, hand, " ".join(history + seen))
                turns.append(Turn(infoset, " ".join(seen), hand))
            else:
                edges = zip(graph.successors(state).tolist(), graph.labels[state], strict=True)
                pending += [(after, [*seen, label]) for after, label in edges][::-1]
        return turns

    def _tables(self) -> Iterator[tuple[str, int, np.ndarray]]:
        """The history, state and table of each stored decision."""
        for node in self.tree.decisions_of(self.player).tolist():
            state = int(self.tree.state[node])
            yield self.tree.histories[node], state, self.table(node, state)


def as_public(profile: Profile) -> tuple[PublicStrategy, PublicStrategy]:
    """The profile of a game that is known to be public."""
    return cast(tuple[PublicStrategy, PublicStrategy], profile)


def from_mixes(
    game: PublicGame, player: int, mixes: Mapping[str, GivenMix], sparse: bool
) -> PublicStrategy:
    graph, hands = game.graph, game.graph.hand_count[player]
    lines: dict[tuple[int, ...], int] = {}  # each history that is given a probability
    line_of: list[int] = []
    hand_of: list[int] = []
    given: list[Number] = []
    locator, defaults = Locator(game.notation, player), graph.default.tolist()
    for name, mix in mixes.items():
        hand, moves, state = locator(str(name))
        found = by_position(name, mix, graph.labels[state])
        # Moves that the mix leaves out must lose their default or uniform share.
        replaced = [defaults[state]] if sparse else range(len(graph.labels[state]))
        for move in {*replaced, *(move for move, p in found.items() if p)}:
            line_of.append(lines.setdefault((*moves, move), len(lines)))
            hand_of.append(hand)
            given.append(found.get(move, 0))
    tree = _with_defaults(game, player, lines) if sparse else PublicTree.whole(graph)
    own_moves = tree.moves_of(player)
    rows = np.searchsorted(own_moves, [tree.find(line) for line in lines])
    places = (rows[line_of] * hands + np.array(hand_of, dtype=np.int64)).tolist()
    # Where no mix is given, a move has the probability `1 / share`, or 0 for a share of 0.
    shares = is_default(tree)[own_moves] if sparse else tree.child_count[tree.parent[own_moves]]
    widths = np.repeat(shares.astype(np.int64)[:, None], hands, axis=1)
    return PublicStrategy(game, player, tree, uniform_except(widths, places, given))


def _with_defaults(game: PublicGame, player: int, lines: Iterable[Sequence[int]]) -> PublicTree:
    """The tree of these histories, with the default move wherever it holds one of the player's."""
    tree, _ = PublicTree.of_histories(game.graph, lines)
    deciding = tree.decisions_of(player)
    return tree.with_moves(deciding, game.graph.default[tree.state[deciding]])
