"""Passes that ask a policy more, until the bounds on a best response or on a meeting close.

Where a policy was not asked, play counts as the best that can follow for one bound, and as the
worst for the other. The *stake* of such an infoset is the chance of getting there, times the
difference between those two. A pass asks where the stakes are highest, and below there.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from nashcheck.games.state.strategy import StateStrategy
from nashcheck.support.errors import TooLargeError
from nashcheck.support.numbers import float_above, float_below

from ..partial import Meeting, meet, respond
from .asked_policy import AskedPolicy

# From pass to pass, the least stake that is asked for falls by this factor. For a response it falls
# further, if need be, to cover this share of all the stakes, and to this share of the largest.
_FALL, _SHARE_ASKED, _SHARE_OF_LARGEST = 3, 1 / 2, 1 / 30
# A pass asks for at most so many rows, and this many times those that are known.
_FIRST_ROWS, _GROWTH = 2000, 2
# An infoset has many histories, so a history is followed down to this share of the least stake.
_SHARE_FOR_HISTORIES = 0.1
# A pass may follow so many histories at no cost. Of the rest, this many count as one row asked.
_FREE_VISITS, _VISITS_PER_ROW = 100_000, 4
_BYTES_PER_VISIT = 150


class _Search(ABC):
    def __init__(self, policies: Mapping[int, AskedPolicy]) -> None:
        self._policies, self.player = policies, min(policies)
        payoffs = policies[self.player].game.payoffs
        self.bounds = least, most = float_below(payoffs[0]), float_above(payoffs[-1])
        self.rounding = sum(policy.rounding for policy in policies.values())
        self.asked, self.bytes, self.complete = 0, 0, False
        self._spread = self._least_stake = most - least or 1.0
        self._latest: Meeting | None = None

    @abstractmethod
    def _narrow(self, stopped: Callable[[], Any]) -> Meeting:
        """Brings the bounds up to what is known now."""

    def step(self, stopped: Callable[[], Any]) -> None:
        if self._latest is not None:
            self._ask_more(self._latest)
        try:
            self._latest = meeting = self._narrow(stopped)
        except CancelledError:
            return
        except TooLargeError:  # The response has outgrown the referee's tables.
            self.bytes = sys.maxsize
            return
        self._least_stake /= _FALL
        self.asked += 1 + max(meeting.visits - _FREE_VISITS, 0) // _VISITS_PER_ROW
        self.complete = meeting.high - meeting.low <= 3 * meeting.rounding

    def _ask_more(self, meeting: Meeting) -> None:
        for player, policy in self._policies.items():
            wanted = (meeting.player == player) & (meeting.stake >= self._least_stake)
            # Another search may have asked for some of them since.
            wanted[wanted] = ~policy.listed.has(meeting.parent[wanted], meeting.view[wanted])
            turns = policy.listed.turns_of(meeting.parent[wanted], meeting.view[wanted])
            most = _FIRST_ROWS + _GROWTH * len(policy.listed.rows.view)
            self.asked += policy.ask_down(turns, meeting.stake[wanted], self._least_stake, most)

    def _within(self, low: float, high: float) -> None:
        low, high = np.nextafter([low - self.rounding, high + self.rounding], [-np.inf, np.inf])
        self.bounds = max(self.bounds[0], float(low)), min(self.bounds[1], float(high))


class ResponseSearch(_Search):
    """Each pass finds the response that would be best if all that is unknown went its way.

    No response does better than that one could, and that one does at least as well as if all that
    is unknown went against it.
    """

    def __init__(self, policy: AskedPolicy) -> None:
        super().__init__({policy.player: policy})
        self._policy = policy
        self._response: StateStrategy | None = None

    def found_play(self) -> tuple[StateStrategy, StateStrategy]:
        """The best response that was found, and the policy as far as it is known."""
        known = self._policy.strategy()
        return self._response or respond(known).strategy, known

    def _ask_more(self, meeting: Meeting) -> None:
        if (stakes := np.sort(meeting.stake)[::-1]).any():
            enough = stakes[np.searchsorted(stakes.cumsum(), _SHARE_ASKED * stakes.sum())]
            self._least_stake = min(self._least_stake, enough, _SHARE_OF_LARGEST * stakes[0])
        super()._ask_more(meeting)

    def _narrow(self, stopped: Callable[[], Any]) -> Meeting:
        known, self.bytes, before = self._policy.strategy(), self._policy.bytes, self.bounds
        response = respond(known, stopped)
        meeting = meet(known, response.strategy, stopped=stopped)
        if self.player:
            self._within(meeting.low, response.bound)
        else:
            self._within(response.bound, meeting.high)
        # The response's own side of the bounds is what it is sure to get.
        if self.bounds[1 - self.player] != before[1 - self.player]:
            self._response = response.strategy
        return meeting


class ValueSearch(_Search):
    """Two policies against each other. Histories that are too unlikely count as unknown, too."""

    def _narrow(self, stopped: Callable[[], Any]) -> Meeting:
        first, second = (self._policies[player].strategy() for player in (0, 1))
        least_reach = _SHARE_FOR_HISTORIES * self._least_stake / self._spread
        meeting = meet(first, second, both_partial=True, least_reach=least_reach, stopped=stopped)
        self._within(meeting.low, meeting.high)
        self.bytes = _BYTES_PER_VISIT * meeting.visits
        return meeting
