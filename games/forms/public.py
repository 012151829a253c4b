"""The form of private hands and public moves."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from nashcheck.support.arrays import are_columns
from nashcheck.support.errors import PolicyError, TooLargeError
from nashcheck.support.numbers import fraction_text

from ..game import Game, count_text
from ..public.game import PublicGame
from ..public.histories import PublicTree
from ..public.lock import PublicLock, lock_from_mixes
from ..public.stored import STORED_PUBLIC_GAME, public_game_as_data
from ..public.strategy import PublicStrategy, from_mixes
from ..snapshot import snapshot
from ..stored_form import Arrays
from ..strategy import GivenMix, misfit
from .form import Form

if TYPE_CHECKING:
    from ..sequence_form import SequenceForm

# Each is an entry of the sequence form's payoff matrix.
MAX_TERMINALS = 60_000_000


class PublicForm(Form[PublicGame]):
    stored = STORED_PUBLIC_GAME

    def strategy_from_mixes(
        self, player: int, mixes: Mapping[str, GivenMix], sparse: bool = False
    ) -> PublicStrategy:
        return from_mixes(self.game, player, mixes, sparse)

    def strategy_from_arrays(
        self, player: int, probabilities: np.ndarray, index_arrays: Arrays
    ) -> PublicStrategy:
        tree = self._tree_of(player, index_arrays)
        shape = (len(tree.moves_of(player)), tree.graph.hand_count[player])
        if probabilities.size != shape[0] * shape[1]:
            raise misfit(player)
        return PublicStrategy(self.game, player, tree, probabilities.reshape(shape))

    def lockable(self, max_nodes: int) -> Game:
        """A lock tells apart histories that share a state, so every strategy lists them all."""
        if (histories := sum(self.game.graph.history_count)) > max_nodes:
            raise TooLargeError(
                f"{self.game.name} has {count_text(histories)} public histories, and the limit "
                f"of a locked game is {max_nodes:,} (--max-nodes)"
            )
        return self.game

    def lock_from_mixes(self, player: int, mixes: Mapping[str, GivenMix]) -> PublicLock:
        return lock_from_mixes(self.game.notation, player, mixes)

    def lock_from_arrays(
        self, player: int, probabilities: np.ndarray, index_arrays: Arrays
    ) -> PublicLock:
        return PublicLock(self._tree_of(player, index_arrays), player, probabilities)

    def lock_of_strategy(self, strategy: Any) -> PublicLock:
        whole = PublicTree.whole(self.game.graph)
        return PublicLock(whole, strategy.player, strategy.over(whole))

    def _tree_of(self, player: int, index_arrays: Arrays) -> PublicTree:
        parent, move = index_arrays["parent"], index_arrays["move"]
        if not are_columns(parent, move):
            raise PolicyError(f"player {player + 1}'s histories are not two lists of whole numbers")
        return PublicTree(self.game.graph, parent, move)

    def loaded(self, name: str | None) -> Game:
        return snapshot(self.game, name)

    def own_counts(self) -> dict[str, tuple[int, int]]:
        return {"hands": self.game.graph.hand_count}

    def sequence_form(self) -> "SequenceForm":
        from ..sequence_form import PublicSequenceForm, obeying_locks

        game = self.game
        if game.size.terminals > MAX_TERMINALS:
            raise TooLargeError(
                f"the sequence form of {game.name} has {count_text(game.size.terminals)} payoff "
                f"entries, and the limit is {MAX_TERMINALS:,}"
            )
        return obeying_locks(PublicSequenceForm(game, PublicTree.whole(game.graph)))

    def certificate_rules(self) -> dict[str, Any]:
        rules, locks = public_game_as_data(self.game), self.game.locks
        if locks:
            rules["locks"] = [
                {
                    infoset: {move: fraction_text(p) for move, p in mix.items() if p}
                    for infoset, mix in (locks[player].mixes if player in locks else {}).items()
                }
                for player in (0, 1)
            ]
        return rules
