"""The rules of a loaded state game, as arrays over its states."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nashcheck.support.arrays import ReadOnlyArrays, groups, offsets, read_only
from nashcheck.support.numbers import Number, as_kind, exact_array

from ..tree.infosets import Infosets

# The most moves in a line of play, those of chance among them.
MAX_DEPTH = 1_000


class Survey(NamedTuple):
    """What one search of the whole graph finds."""

    order: np.ndarray  # the states, each before all that it leads to
    height: np.ndarray  # the most moves that can follow each state
    # The positions in `payoffs` of the least and the greatest that can follow each state.
    least: np.ndarray
    most: np.ndarray
    # The histories at which each player moves, at which chance does, and that end the game.
    histories: tuple[int, ...]


@dataclass(eq=False, repr=False)
class StateArrays(ReadOnlyArrays):
    """State 0 is the start. An ending is no state: a child `c < 0` pays `payoffs[~c]`."""

    kind: np.ndarray  # 0, 1 or CHANCE
    view: np.ndarray  # the position in the mover's `views`, or in `distributions`
    first_child: np.ndarray  # the moves of `s` are `first_child[s]` up to `first_child[s + 1]`
    child: np.ndarray
    views: tuple[Infosets, Infosets]
    distributions: tuple[tuple[Fraction, ...], ...]
    payoffs: tuple[Number, ...]  # the first player's, rising
    survey: Survey

    def __post_init__(self) -> None:
        self.make_read_only()

    @property
    def depth(self) -> int:
        return int(self.survey.height[0])

    @cached_property
    def widest(self) -> int:
        """The most moves or outcomes of a state."""
        widths = (np.diff(each.first_action).max(initial=0) for each in self.views)
        return int(max(*widths, *map(len, self.distributions)))

    @property
    def extremes(self) -> tuple[np.ndarray, np.ndarray]:
        return self.survey.least, self.survey.most

    @cached_property
    def layers(self) -> list[np.ndarray]:
        """The states in groups, so that every move leads to a later group."""
        by_height = groups(self.survey.height)[:0:-1]
        return [read_only(states.astype(np.int32)) for states in by_height]

    @cached_property
    def first_outcome(self) -> np.ndarray:
        """Where each distribution starts in `chance_array`."""
        return read_only(offsets(np.array([len(each) for each in self.distributions], np.int64)))

    def chance_array(self, exact: bool) -> np.ndarray:
        return as_kind(exact_array(p for each in self.distributions for p in each), exact)

    def payoff_array(self, exact: bool) -> np.ndarray:
        return as_kind(exact_array(self.payoffs), exact)

    def children(self, state: int) -> list[int]:
        return self.child[self.first_child[state] : self.first_child[state + 1]].tolist()
