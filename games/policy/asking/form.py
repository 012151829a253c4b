"""Every infoset of a game in batches, and the strategy that the answers make."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ...game import Game
from ...strategy import Strategy
from ..batches.batch import BatchRows

# The batches of a larger game are made anew each time, as their names would fill the memory.
MOST_INFOSETS_KEPT = 500_000

# Some rows, and where their answers go among a strategy's probabilities.
PlacedRows = tuple[BatchRows, Any]


class AllInfosets(ABC):
    """Made once for a loaded game. It holds no reference to that game, and so ends with it."""

    def __init__(self, game: Any) -> None:
        self._kept: dict[tuple[int, bool], list[PlacedRows]] = {}

    def strategy(
        self,
        game: Game,
        player: int,
        answer: Callable[[BatchRows], np.ndarray],
        timed: bool = False,
    ) -> Strategy:
        """The strategy that mixes in proportion to each batch's `answer`."""
        probabilities = self._blank(game, player)
        for rows, targets in self.batches(game, player, timed):
            given = answer(rows).astype(np.float64, copy=False)
            sums = np.add.reduceat(given, rows.starts)
            probabilities.ravel()[targets] = given / sums.repeat(rows.widths)
        return self._strategy_of(game, player, probabilities)

    def batches(self, game: Any, player: int, timed: bool) -> Iterable[PlacedRows]:
        if game.size.infosets[player] > MOST_INFOSETS_KEPT:
            return self._make_batches(game, player, timed)
        if (player, timed) not in self._kept:
            self._kept[player, timed] = list(self._make_batches(game, player, timed))
        return self._kept[player, timed]

    @abstractmethod
    def _make_batches(self, game: Any, player: int, timed: bool) -> Iterator[PlacedRows]:
        """Every infoset of the player, once."""

    @abstractmethod
    def _blank(self, game: Any, player: int) -> np.ndarray:
        """A strategy's probabilities, for the batches to fill in."""

    @abstractmethod
    def _strategy_of(self, game: Any, player: int, probabilities: np.ndarray) -> Strategy: ...
