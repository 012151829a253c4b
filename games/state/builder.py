"""Collects the states of a definition in breadth-first order, and makes the arrays of them."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from nashcheck.support.arrays import offsets
from nashcheck.support.errors import InfosetActionsError, InputError, TooLargeError
from nashcheck.support.numbers import Number, checked_number, exact_distribution
from nashcheck.support.progress import tell_progress
from nashcheck.support.text import quoted, state_text

from ..definition import CHANCE, TERMINAL
from ..tree.builder import RAISE_THE_LIMIT, labels_text
from ..tree.infosets import Infosets
from ..tree.tree import history_text, outcome_label
from ..tree.walk import rescaled_note
from .arrays import StateArrays
from .survey import survey

# A game may have this many moves for each state that it may have.
MOVES_PER_STATE = 5
_MOST_INDEXED = 2**31 - 2**24
_RENUMBERED_AT_ONCE = 1 << 20


class GraphBuilder:
    """A visitor numbers states as it first meets them, and appends to the four arrays in order.

    Endings are states too, until `finish`. `state_of` gives the definition's state of a number.
    """

    state_of: Callable[[int], Any]

    def __init__(self, name: str, most_states: int, most_moves: int) -> None:
        self.name = name
        self.most_states = min(most_states, _MOST_INDEXED)
        self.most_moves = min(most_moves, _MOST_INDEXED)
        self.kind, self.width, self.child = array("b"), array("i"), array("i")
        # The number of each state's view, distribution or payoff.
        self.entry = array("i")
        self.view_keys: list[Any] = [[], []]
        self.view_names: list[list[str]] = [[], []]
        self.actions: list[list[tuple[str, ...]]] = [[], []]
        self.notes: tuple[str, ...] = ()
        self._payoffs: dict[Number, int] = {}
        self._distributions: dict[tuple[Fraction, ...], int] = {}
        self._as_given: dict[tuple[Any, ...], int] = {}

    def payoff_number(self, payoff: Any) -> int:
        checked = checked_number(payoff, "the first player's payoff")
        return self._payoffs.setdefault(checked, len(self._payoffs))

    def distribution_number(self, probabilities: Sequence[Any], state: int) -> int:
        given = [checked_number(p, "a probability") for p in probabilities]
        # A float stands for a simple fraction, so it is not the `Fraction` that it equals.
        key = tuple(p if type(p) is float else p.as_integer_ratio() for p in given)
        if key not in self._as_given:
            exact, rescaled = exact_distribution(given)
            known = self._distributions
            self._as_given[key] = known.setdefault(tuple(exact), len(known))
            if rescaled and not self.notes:
                self.notes = (rescaled_note(self.history(state)),)
        return self._as_given[key]

    def add_view(self, player: int, name: str, labels: tuple[str, ...]) -> None:
        if not labels or len(set(labels)) < len(labels):
            raise InfosetActionsError(
                f"player {player + 1}'s view {quoted(name)} needs at least one move, each with a "
                f"label of its own, and has {labels_text(labels)}"
            )
        self.view_names[player].append(name)
        self.actions[player].append(labels)

    def other_moves(self, player: int, view: int, labels: Sequence[str]) -> InfosetActionsError:
        alike = (np.array(self.kind) == player) & (np.array(self.entry) == view)
        return InfosetActionsError(
            f"player {player + 1}'s view {quoted(self.view_names[player][view])} has the moves "
            f"{labels_text(labels)} here, but {labels_text(self.actions[player][view])} at "
            f"[{self.history(int(alike.argmax()))}]. A view must hold all that decides the moves."
        )

    def check_size(self, states: int, advice: str = "") -> None:
        """Call this often, with the number of states met so far."""
        for count, most, what in (
            (states, self.most_states, "states"),
            (len(self.child), self.most_moves, "moves between its states"),
        ):
            if count > most:
                raise TooLargeError(
                    f"{self.name} has more than {most:,} {what}, which is the limit. "
                    f"{RAISE_THE_LIMIT}{advice}"
                )
        tell_progress(f"{states:,} states")

    def history(self, state: int) -> str:
        """The moves that first led to a state, for messages."""
        return history_text(self._steps_back(state))

    def _steps_back(self, state: int) -> Iterator[tuple[int, str]]:
        first_child = offsets(np.array(self.width))
        while state:
            edge = int((np.asarray(self.child) == state).argmax())
            state = int(np.searchsorted(first_child, edge, side="right")) - 1
            mover, move = self.kind[state], edge - int(first_child[state])
            if mover == CHANCE:
                yield mover, outcome_label(move)
            else:
                yield mover, self.actions[mover][self.entry[state]][move]

    def located(self, error: InputError, state: int) -> InputError:
        place = f"at [{self.history(state)}], in the state {state_text(self.state_of(state))}"
        return type(error)(f"{self.name}, {place}: {error}")

    def finish(self) -> StateArrays:
        if self.kind[0] == TERMINAL:  # The arrays need a state to start from.
            self.kind.insert(0, CHANCE)
            self.entry.insert(0, self.distribution_number([1], 0))
            self.width.insert(0, 1)
            self.child.append(1)
        kind, entry = np.asarray(self.kind), np.asarray(self.entry)
        going_on, payoffs = kind != TERMINAL, sorted(self._payoffs)
        ranks = np.argsort([self._payoffs[payoff] for payoff in payoffs])
        numbers = np.cumsum(going_on, dtype=np.int32) - 1
        numbers[~going_on] = ~ranks[entry[~going_on]]
        first_child = offsets(np.asarray(self.width)[going_on]).astype(np.int32)
        child, kind = np.empty(len(self.child), np.int32), kind[going_on]
        for start in range(0, len(child), _RENUMBERED_AT_ONCE):
            part = slice(start, start + _RENUMBERED_AT_ONCE)
            child[part] = numbers[np.asarray(self.child)[part]]

        def located(error: InputError, state: int) -> InputError:
            return self.located(error, int((numbers == state).argmax()))

        surveyed = survey(kind, first_child, child, len(payoffs), located)
        first, second = map(Infosets, self.view_names, self.actions)
        tables = (first, second), tuple(self._distributions), tuple(payoffs)
        return StateArrays(kind, entry[going_on], first_child, child, *tables, surveyed)
