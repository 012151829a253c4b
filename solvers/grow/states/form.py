"""The sequence form of the grown game, with one variable for all sequences that are alike."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from gmpy2 import mpq

from nashcheck.games.definition import CHANCE
from nashcheck.games.sequence_form import SequenceForm, Treeplex
from nashcheck.games.sequence_form.form import Entries
from nashcheck.games.state.graph import StateGraph
from nashcheck.games.state.rows import FIRST, NO_ROW
from nashcheck.games.state.strategy import StateStrategy
from nashcheck.support.numbers import as_kind, is_exact

from .kernels.choices import choices_of
from .kernels.tree import UNLISTED, Tree
from .unfolding import Unfolded, strategy_of, unfolded
from .walker import Walked

# A state, and each player's last move, as its place in their unfolded rows.
_Position = tuple[int, int, int]


class GrownForm(SequenceForm):
    """It holds until a move is added to the trees. `walked` has the first player's leaves."""

    game: StateGraph

    def __init__(self, game: StateGraph, trees: tuple[Tree, Tree], walked: Walked) -> None:
        self.game, self._trees = game, trees
        self.choices = one, two = choices_of(trees[0]), choices_of(trees[1])
        self.players = Treeplex(one.first, one.parent), Treeplex(two.first, two.parent)
        self._leaves = Entries(
            one.variable[walked.steps["sequence"]][walked.leaves["step"]],
            two.variable[walked.branches["sequence"]][walked.leaves["branch"]],
            walked.leaves["payoff"] * game.payoff_scale,
        )

    def shares(self, player: int, weights: np.ndarray) -> np.ndarray:
        """For each sequence of the tree, the chance of its move. `weights` are by variable."""
        shares = as_kind(self._trees[player].active.astype(np.float64), is_exact(weights))
        shares[self.choices[player].sequence] = self.players[player].behaviour(weights)
        return shares

    def strategy(self, player: int, weights: np.ndarray) -> StateStrategy:
        return strategy_of(self.game, player, self._trees[player], self.shares(player, weights))

    def behaviour(self, strategy: StateStrategy) -> np.ndarray:
        """That of a strategy which treats alike what is alike, and lists what it reaches."""
        rows, choices = self._unfolded[strategy.player], self.choices[strategy.player]
        theirs, chances = {FIRST: FIRST}, np.zeros(len(rows.sequence))
        for parent, view, first, end in zip(*rows[:3], rows.first[1:], strict=False):
            row = strategy.rows.row_at(theirs[parent], view) if parent in theirs else NO_ROW
            if row != NO_ROW:
                places = range(strategy.first[row], strategy.first[row + 1])
                theirs.update(zip(range(first, end), places, strict=True))
                chances[first:end] = strategy.probabilities[places]
        made = rows.sequence != UNLISTED
        shares = np.zeros(len(choices.variable))
        shares[rows.sequence[made]] = (chances * rows.alike)[made]
        return self.players[strategy.player].behaviour(shares[choices.sequence])

    def _labels(self, player: int) -> list[tuple[str, str]]:
        views, infosets = self.game.views[player], self._trees[player].infosets
        sequences = self.choices[player].sequence[1:]
        owners = infosets[np.searchsorted(infosets["first"], sequences, side="right") - 1]
        moves = zip(owners["seen"], sequences - owners["first"], strict=True)
        return [(views.names[view], views.actions[view][move]) for view, move in moves]

    def _entries(self, exact: bool) -> Entries:
        return self._summed(self.game.payoff_array(True).tolist()) if exact else self._leaves

    def _chances(self) -> Entries:
        rows, columns, chances = self._summed([1] * len(self.game.payoffs))
        return Entries(rows, columns, as_kind(chances, exact=False))

    def _summed(self, payoffs: list[Any]) -> Entries:
        """The matrix in fractions, if the game's endings paid these."""
        variables = [
            np.append(choices.variable[rows.sequence], 0).tolist()  # `FIRST` is the last place
            for choices, rows in zip(self.choices, self._unfolded, strict=True)
        ]
        sums: dict[tuple[int, int], Any] = defaultdict(mpq)
        for first, second, ending, chance in _exact_leaves(self.game, self._unfolded):
            sums[variables[0][first], variables[1][second]] += chance * payoffs[ending]
        rows, columns = np.array(list(sums)).T
        return Entries(rows, columns, np.array(list(sums.values()), dtype=object))

    @cached_property
    def _unfolded(self) -> list[Unfolded]:
        pairs = zip(self._trees, self.choices, strict=True)
        return [unfolded(tree, choices.variable >= 0) for tree, choices in pairs]


def _exact_leaves(game: StateGraph, players: list[Unfolded]) -> Iterator[tuple[Any, ...]]:
    """Each ending's last moves, its payoff's place, and its chance times the shares of like moves.

    As in the compiled walks, a state counts as an ending once all its endings pay the same.
    """
    moves = [_moves_by_row(rows) for rows in players]
    distributions = [list(map(mpq, each)) for each in game.distributions]
    # Python reads a memory view several times as fast as an array.
    arrays = (game.kind, game.view, game.first_child, game.child, *game.extremes)
    kind, view, first_child, child, least, most = (array.data for array in arrays)
    level: dict[_Position, Any] = {(0, FIRST, FIRST): mpq(1)}
    while level:
        following: dict[_Position, Any] = defaultdict(mpq)
        for (state, one, two), weight in level.items():
            if state < 0 or least[state] == most[state]:
                yield one, two, ~state if state < 0 else least[state], weight
            elif kind[state] == CHANCE:
                for outcome, chance in enumerate(distributions[view[state]], first_child[state]):
                    if chance:
                        following[child[outcome], one, two] += weight * chance
            else:
                mover = kind[state]
                for move, place, alike in moves[mover][two if mover else one, view[state]]:
                    after = child[first_child[state] + move]
                    position = (after, one, place) if mover else (after, place, two)
                    following[position] += weight / alike
        level = following


def _moves_by_row(rows: Unfolded) -> dict[tuple[int, int], list[tuple[int, int, int]]]:
    """By parent and view: each move that is made, with its place and how many are like it."""
    parent, view, first, alike = (a.tolist() for a in (*rows[:3], rows.alike))
    places = np.flatnonzero(rows.sequence != UNLISTED)
    owners = np.searchsorted(rows.first, places, side="right") - 1
    moves = defaultdict(list)
    for place, row in zip(places.tolist(), owners.tolist(), strict=True):
        moves[parent[row], view[row]].append((place - first[row], place, alike[place]))
    return dict(moves)
