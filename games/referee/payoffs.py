"""The referee's own terminal payoffs, worked out from the game's hands and nodes.

Nothing here comes from `public/payoffs.py` or `public/deal.py`, which the solvers use. So a fault
there shows as a failed claim.
"""

from collections.abc import Hashable
from fractions import Fraction
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..public.game import PublicGame
from ..public.graph import PublicGraph
from ..public.nodes import Ending, PublicChance
from ..support.numbers import as_kind, checked_number, exact_array, is_exact


class _ClassTable(NamedTuple):
    """An ending. Its last class, which pays 0, holds the hands that public chance rules out."""

    grouping: int  # which of `RefereePayoffs.groupings` gives each hand's class
    payoffs: np.ndarray  # times public chance, over the weight of all deals


class RefereePayoffs:
    """A game's hand weights and endings, in fractions or each rounded once to a float."""

    def __init__(self, game: PublicGame, exact: bool) -> None:
        first, second = (exact_array(each.weights) / sum(each.weights) for each in game.hands)
        self.weights = (as_kind(first, exact), as_kind(second, exact))
        self.blocked = np.array(sorted(set(game.clashes)), dtype=np.int64).reshape(-1, 2)
        self.dealt = first.sum() - first[self.blocked[:, 0]] @ second[self.blocked[:, 1]]
        self.endings: dict[int, _ClassTable] = {}
        self.groupings: list[list[np.ndarray]] = []
        numbers: dict[Hashable, int] = {}
        for state, (chance, excluded) in _public_chance(game.graph).items():
            if isinstance(node := game.graph.nodes[state], Ending):
                rows = [[checked_number(p, "a payoff") for p in row] + [0] for row in node.payoffs]
                table = exact_array([*rows, [0] * len(rows[0])]) * (chance / self.dealt)
                grouping = numbers.setdefault((node.classes, excluded, table.shape), len(numbers))
                if grouping == len(self.groupings):
                    self.groupings.append([np.array(each) for each in node.classes])
                    for player, classes in enumerate(self.groupings[-1]):
                        classes[list(excluded[player])] = table.shape[player] - 1
                self.endings[state] = _ClassTable(grouping, as_kind(table, exact))

    def roundings(self, graph: PublicGraph, on_the_path: int) -> int:
        """How many roundings bound a term's error, given those of the moves that lead to it."""
        classes = max(max(each.payoffs.shape) for each in self.endings.values())
        roundings = on_the_path + 2 * sum(graph.hand_count) + classes + 8
        if not len(self.blocked):
            return roundings
        # Blocked deals are added and then taken away, so the terms can outweigh the payoffs.
        return int(roundings * 2 * _most_public_chance(graph) / self.dealt) + 1


_made: WeakKeyDictionary[PublicGraph, dict[bool, RefereePayoffs]] = WeakKeyDictionary()


def payoffs_of(game: PublicGame, exact: bool) -> RefereePayoffs:
    made = _made.setdefault(game.graph, {})
    if exact not in made:
        made[exact] = RefereePayoffs(game, exact)
    return made[exact]


class EndingValues:
    """Turns rows of a player's reach, weights included, into values for the opponent's hands."""

    def __init__(self, payoffs: RefereePayoffs, player: int, reach: np.ndarray) -> None:
        self._payoffs, self._player, self._reach = payoffs, player, reach
        self._masses: dict[int, np.ndarray] = {}

    def by_hand(self, state: int) -> np.ndarray:
        grouping, table = self._ending(state)
        values = self.to_hands(grouping, self._mass(grouping, len(table)) @ table)
        if len(blocked := self._payoffs.blocked):
            classes, player = self._payoffs.groupings[grouping], self._player
            own, other = blocked[:, player], blocked[:, 1 - player]
            paid = table[classes[player][own], classes[1 - player][other]]
            np.subtract.at(values.T, other, (self._reach[:, own] * paid).T)
        return values

    def by_class(self, state: int) -> tuple[int, np.ndarray] | None:
        """A grouping of the hands and a value for each class, if a class's hands all fare alike."""
        if state not in self._payoffs.endings or len(self._payoffs.blocked):
            return None
        grouping, table = self._ending(state)
        return grouping, self._mass(grouping, len(table)) @ table

    def to_hands(self, grouping: int, by_class: np.ndarray) -> np.ndarray:
        return by_class[:, self._payoffs.groupings[grouping][1 - self._player]]

    def _ending(self, state: int) -> tuple[int, np.ndarray]:
        grouping, table = self._payoffs.endings[state]
        return grouping, table.T if self._player else table

    def _mass(self, grouping: int, count: int) -> np.ndarray:
        if grouping not in self._masses:
            member = self._payoffs.groupings[grouping][self._player][:, None] == np.arange(count)
            if is_exact(self._reach):
                mass = np.stack([self._reach[:, each].sum(axis=1) for each in member.T], axis=1)
            else:
                mass = self._reach @ member.astype(np.float64)
            self._masses[grouping] = mass
        return self._masses[grouping]


def _public_chance(graph: PublicGraph) -> dict[int, tuple[Any, tuple[frozenset[int], ...]]]:
    """For each state, the chance of the reveals that lead there, and the hands they rule out."""
    found: dict[int, tuple[Any, Any]] = {0: (Fraction(1), (frozenset(), frozenset()))}
    for state, node in enumerate(graph.nodes):
        chance, excluded = found[state]
        for move, successor in enumerate(graph.successors(state).tolist()):
            if isinstance(node, PublicChance):
                shown = node.outcomes[move]
                more = (excluded[0] | shown.excludes[0], excluded[1] | shown.excludes[1])
                found[successor] = (chance * shown.probability, more)
            else:
                found[successor] = found[state]
    return found


def _most_public_chance(graph: PublicGraph) -> float:
    """The most that public chance can add up to, for hands that cannot be dealt together."""
    mass = np.ones(len(graph.kind))
    for state in np.flatnonzero(graph.move_count)[::-1]:
        below = mass[graph.successors(state)]
        outcomes = getattr(graph.nodes[state], "outcomes", None)
        mass[state] = below @ [float(o.probability) for o in outcomes] if outcomes else below.max()
    return float(mass[0])
