"""The values of a player's moves against a `StreetStrategy`, from what lies below each history."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from nashcheck.games.public.notation import Locator
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.games.public.streets.strategy import StreetStrategy

from ... import too_coarse
from .public import PublicActionValues


class StreetActionValues:
    """Making one costs nothing. Only what ranks the whole game needs the strategy in full."""

    def __init__(self, opposing: StreetStrategy) -> None:
        from ...public.street_walk.responses import Response  # numba loads slowly

        self._opposing, self._response = opposing, Response(opposing)
        self._game, self._advised = opposing.game, 1 - opposing.player
        self._weights = self._game.graph.weights[self._advised]

    def at(self, infoset: str) -> tuple[Sequence[str], float, np.ndarray]:
        graph = self._game.graph
        hand, moves, state = Locator(self._game.notation, self._advised)(infoset)
        values, met = self._values_and_meetings(moves)
        reach = float(met[hand] * self._weights[hand] / graph.deal.mass)
        sign = -1 if self._advised else 1
        return graph.labels[state], reach, sign * values[:, hand] * self._weights[hand]

    def of_all_hands(self, moves: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Each move's worth with each hand, and the opponent's reach that the hand can meet."""
        values, met = self._values_and_meetings(moves)
        dealt = np.where(met * self._weights > 0, met, np.nan) / float(self._game.graph.deal.mass)
        least, most = self._game.payoff_range
        if self._advised:
            return float(self._game.constant_sum) + np.clip(values / dealt, -most, -least), met
        return np.clip(values / dealt, least, most), met

    def worst(self, own: PublicStrategy, count: int) -> Iterator[tuple[float, float, str, str]]:
        return self._in_full.worst(own, count)

    def best_response(self) -> PublicStrategy:
        return self._in_full.best_response()

    @cached_property
    def _in_full(self) -> PublicActionValues:
        return PublicActionValues(self._opposing)

    def _values_and_meetings(self, moves: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """The advised player's own values by move and hand; and `met`, with the cards' chance."""
        game, graph, player, state = self._game, self._game.graph, self._opposing.player, 0
        for move in moves:
            state = int(graph.successors(state)[move])
        line, board = game.place_after(moves)
        held = graph.weights[player] * graph.possible(player, state)
        reach, after = held * self._opposing.reach_after(moves), game.lines.children(line)
        entering = [np.tile(each, (len(after), 1)) for each in (reach, self._weights)]
        values, _ = self._response.values_at(after, board, entering)
        met = graph.deal.unblocked(self._advised, reach)
        # Card removal subtracts, so what is left of a hand that meets nothing is rounding.
        met[met < 1e-10 * reach.sum()] = 0
        return values, met * float(game.runouts.chance_of_board(game.lines.street[line]))


def public_action_values(
    opposing: PublicStrategy, then: PublicStrategy | None = None
) -> PublicActionValues | StreetActionValues:
    if isinstance(opposing, StreetStrategy) and then is None and not too_coarse(opposing):
        return StreetActionValues(opposing)
    return PublicActionValues(opposing, then)
