"""Puts to a seat's members the infosets that a search of a state game picks."""

from typing import Any

import numpy as np

from nashcheck.games.policy.batches.state_rows import StateRows, state_columns
from nashcheck.games.state.graph import StateGraph
from nashcheck.games.state.infoset_list import InfosetList, Turns
from nashcheck.referee.searching import Search, WeightedPolicy
from nashcheck.referee.state.asking.asked_policy import Ask, AskedPolicy, ask_strategy

from ..budget import Budget
from ..population import Seats
from .form import FoundPlay
from .paced import PacedFunction


class StateSearches:
    """What one search has asked, the others know too."""

    def __init__(self, game: StateGraph, seats: Seats, budget: Budget) -> None:
        def ask(player: int, plays: Any) -> Ask:
            if callable(plays):
                return _ask_function(game, player, PacedFunction(game, plays, budget))
            return ask_strategy(plays)

        def policy(player: int) -> AskedPolicy:
            members = [WeightedPolicy(m.weight, ask(player, m.plays)) for m in seats[player]]
            return AskedPolicy(game, player, members)

        self._policies = {player: policy(player) for player in seats}

    def for_response_to(self, player: int) -> Search:
        from nashcheck.referee.state.asking.searches import ResponseSearch  # numba loads slowly

        return ResponseSearch(self._policies[player])

    def for_value(self) -> Search:
        from nashcheck.referee.state.asking.searches import ValueSearch

        return ValueSearch(self._policies)

    @staticmethod
    def found_play(game: StateGraph, search: Any) -> FoundPlay:
        response, known = search.found_play()
        return FoundPlay(response, known, known.lists)


def _ask_function(game: StateGraph, player: int, function: PacedFunction) -> Ask:
    columns = state_columns(game)

    def ask(listed: InfosetList, turns: Turns) -> np.ndarray:
        def batch(chosen: slice) -> StateRows:
            return StateRows(columns, player, listed, turns.only(chosen))

        return function.answers(len(turns.view), batch)

    return ask
