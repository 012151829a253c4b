"""When a state game is listed and not searched, and how its strategies are averaged."""

from collections.abc import Sequence
from typing import Any

from nashcheck.games.policy.asking.state import StateInfosets
from nashcheck.games.state.graph import StateGraph
from nashcheck.games.strategy import Strategy
from nashcheck.referee.searching import WeightedPolicy
from nashcheck.referee.state.asking.asked_policy import AskedPolicy, ask_strategy

from ..budget import Budget
from .form import EvaluatedForm
from .state_searches import StateSearches

# A state game is listed if each player has at most this many sequences.
_MOST_SEQUENCES = 200_000


class EvaluatedStateGame(StateInfosets, EvaluatedForm):
    searches = StateSearches

    @staticmethod
    def can_list(game: StateGraph, budget: Budget) -> bool:
        size = game.size
        return size.nodes <= budget.settings.max_nodes and max(size.sequences) <= _MOST_SEQUENCES

    def average(self, weights: Sequence[float], strategies: Sequence[Any]) -> Strategy:
        pairs = zip(weights, strategies, strict=True)
        members = [WeightedPolicy(weight, ask_strategy(each)) for weight, each in pairs]
        policy = AskedPolicy(strategies[0].game, strategies[0].player, members)
        turns = policy.listed.first_turns()
        while len(turns.view):
            turns = policy.listed.turns_after(policy.add(turns))
        return policy.strategy()
