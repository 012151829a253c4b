"""What is known of one player's policy: its mixes at the infosets that it was asked about."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nashcheck.games.state.graph import StateGraph
from nashcheck.games.state.infoset_list import InfosetList, Turns
from nashcheck.games.state.rows import ANYWHERE, FIRST, NO_ROW
from nashcheck.games.state.strategy import StateStrategy
from nashcheck.support.arrays import offsets, runs

from ...rounding import error_of
from ...searching import WeightedPolicy
from ..opponent import mixes_of

# From some infosets, whose earlier moves are listed, to numbers in proportion to their mixes, end
# to end. Once the search must stop, it answers only for the first of them.
Ask = Callable[[InfosetList, Turns], np.ndarray]

# What a best response takes for each move that it reads, with its copies and sortings.
_BYTES_PER_MOVE = 100


class AskedPolicy:
    """A population is known as its average in the sequence form."""

    def __init__(
        self, game: StateGraph, player: int, members: Sequence[WeightedPolicy[Ask]]
    ) -> None:
        self.game, self.player, self._members = game, player, members
        self.listed = InfosetList(game, player)
        self._probabilities = np.empty(0)
        # For each listed move, and last for `FIRST`: the chance of each member, given that move.
        self._shares = np.array([[member.weight for member in members]])

    @property
    def bytes(self) -> int:
        return self.listed.bytes + self._shares.nbytes + _BYTES_PER_MOVE * len(self._probabilities)

    @property
    def rounding(self) -> float:
        """The most that rescaling and averaging the mixes can change any payoff by."""
        game = self.game
        per_move = game.widest + 2 * len(self._members) + 4
        return error_of(2 * game.depth * per_move, game.payoff_scale)

    def strategy(self) -> StateStrategy:
        rows = self.listed.rows
        return StateStrategy(self.game, self.player, rows.parent, rows.view, self._probabilities)

    def ask_down(self, turns: Turns, stakes: np.ndarray, least: float, most_rows: float) -> int:
        """Asks at these infosets and below them, wherever the stake is at least `least`.

        A move's stake is taken to be shared evenly by the infosets that can follow it. Returns the
        count of new rows.
        """
        count = 0
        while len(chosen := _largest(stakes, least, most_rows - count)):
            moves = self.add(turns := turns.only(chosen))
            if not len(moves):
                break
            rows = self.listed.owner[moves] - self.listed.owner[moves[0]]
            count += int(rows[-1]) + 1
            stakes = stakes[chosen][rows] * self._probabilities[moves]
            turns = self.listed.turns_after(moves[stakes >= least])
            places = turns.parent - moves[0]
            stakes = stakes[places] / np.bincount(places)[places]
        return count

    def add(self, turns: Turns) -> np.ndarray:
        """Asks every member, and lists as many as all have answered. Returns their moves."""
        answers = [member.ask(self.listed, turns) for member in self._members]
        first = offsets(self.listed.widths(turns))
        count = int(np.searchsorted(first, min(map(len, answers))))
        turns, starts, widths = turns.only(slice(count)), first[:count], np.diff(first[: count + 1])
        given = np.column_stack([each[: first[count]] for each in answers]).astype(np.float64)
        mixes = given / np.add.reduceat(given, starts).repeat(widths, axis=0)
        joint = mixes * self._shares[turns.parent].repeat(widths, axis=0)
        probabilities = joint.sum(axis=1, keepdims=True)
        # After a move that no member makes, any shares will do.
        shares = np.full_like(joint, 1 / len(self._members))
        np.divide(joint, probabilities, out=shares, where=probabilities > 0)
        self._shares = np.concatenate([self._shares[:-1], shares, self._shares[-1:]])
        self._probabilities = np.append(self._probabilities, probabilities)
        return self.listed.add(turns)


def _largest(stakes: np.ndarray, least: float, count: float) -> np.ndarray:
    """The positions of at most `count` stakes that are `least` or more, the largest first."""
    chosen = np.flatnonzero(stakes >= least)
    return chosen[np.argsort(-stakes[chosen], kind="stable")][: int(min(count, len(chosen)))]


def ask_strategy(strategy: Any) -> Ask:
    """For a member that is a `StateStrategy` already."""
    rows, probabilities = strategy.rows, mixes_of(strategy, exact=False)

    def ask(listed: InfosetList, turns: Turns) -> np.ndarray:
        views, moves = listed.paths(turns)
        memory, serving = np.full((2, len(views)), FIRST)
        for step, view in enumerate(views.T):
            going = np.flatnonzero(view >= 0)
            if step:
                before, memory[going] = serving[going], ANYWHERE
                served, before = going[before != NO_ROW], before[before != NO_ROW]
                memory[served] = rows.memory_after[rows.first[before] + moves[served, step - 1]]
            serving[going] = rows.serving(memory[going], view[going])
        widths, has_row = listed.widths(turns), serving != NO_ROW
        starts = offsets(widths)[:-1]
        mixes = np.zeros(widths.sum())
        mixes[starts] = 1
        source = runs(rows.first[serving[has_row]], widths[has_row])
        mixes[runs(starts[has_row], widths[has_row])] = probabilities[source]
        return mixes

    return ask
