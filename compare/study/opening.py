"""The one part of a strategy that a study can store: enough to draw the opening."""

import contextlib
from dataclasses import dataclass
from typing import Self

import numpy as np

from nashcheck.games.builtin import load_builtin
from nashcheck.games.catalog import file_of
from nashcheck.games.errors import InputError
from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.strategy import Profile, PublicStrategy


@dataclass(frozen=True)
class Opening:
    """The first player's first mix: a row for each hand, a column for each move."""

    hands: list[str]
    moves: list[str]
    mixes: list[list[float]]

    @classmethod
    def of(cls, profile: Profile | None) -> Self | None:
        """None unless the game is built in, has hands, and is opened by the first player."""
        first = profile[0] if profile else None
        if not (
            isinstance(first, PublicStrategy) and first.game.builtin and has_opening(first.game)
        ):
            return None
        mixes = first.table(0, 0).astype(float).T.round(6).tolist()
        return cls(list(first.game.hands[0].names), list(first.game.graph.labels[0]), mixes)

    def profile(self, name: str) -> Profile:
        """Strategies for the built-in game of this name that open so, and then play defaults."""
        game = None
        with contextlib.suppress(InputError):
            game = None if file_of(name) else load_builtin(name)
        mixes = np.array(self.mixes, dtype=np.float64)
        if not (
            isinstance(game, PublicGame)
            and has_opening(game)
            and (self.hands, self.moves) == (list(game.hands[0].names), list(game.graph.labels[0]))
            and mixes.shape == (len(self.hands), len(self.moves))
            and np.all((mixes >= 0) & (mixes <= 1))
        ):
            raise ValueError(f"its opening is not one of {name}")
        tree, _ = PublicTree.of_histories(game.graph, [[move] for move in range(len(self.moves))])
        no_moves = np.zeros((0, game.graph.hand_count[1]))
        return PublicStrategy(game, 0, tree, mixes.T), PublicStrategy(game, 1, tree, no_moves)


def has_opening(game: PublicGame) -> bool:
    return bool(game.graph.kind[0] == 0)
