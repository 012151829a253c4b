"""The form of positions that histories share."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from nashcheck.support.errors import TooLargeError
from nashcheck.support.numbers import fraction_text

from ..definition import CHANCE
from ..game import Game, count_text
from ..state.graph import StateGraph
from ..state.names import ANY_HISTORY, SEPARATOR, steps_of
from ..state.stored import STORED_STATES
from ..state.strategy import StateStrategy, from_mixes
from ..stored_form import Arrays
from ..strategy import GivenMix
from .form import Form

if TYPE_CHECKING:
    from ..sequence_form import SequenceForm

# Each takes about 15 bytes of a certificate, and 200 while that is written or checked.
MAX_CERTIFIED_MOVES = 20_000_000


class StateForm(Form[StateGraph]):
    stored = STORED_STATES

    def strategy_from_mixes(
        self, player: int, mixes: Mapping[str, GivenMix], sparse: bool = False
    ) -> StateStrategy:
        return from_mixes(self.game, player, mixes, sparse)

    def strategy_from_arrays(
        self, player: int, probabilities: np.ndarray, index_arrays: Arrays
    ) -> StateStrategy:
        parent, view = index_arrays["parent"], index_arrays["view"]
        strategy = StateStrategy(self.game, player, parent, view, probabilities)
        _ = strategy.rows  # which checks the arrays
        return strategy

    def uniform_size(self, player: int) -> int:
        return int(self.game.views[player].first_action[-1])

    def infosets_left_out(self, player: int, names: Collection[str]) -> int:
        views, counts = self.game.views[player], self.game.infosets_by_view[player].copy()
        for name in names:
            view = views.position(steps_of(name)[-1])
            counts[view] = 0 if name.startswith(ANY_HISTORY) else max(counts[view] - 1, 0)
        return int(min(counts.sum(), self.game.size.infosets[player]))

    def lockable(self, max_nodes: int) -> Game:
        if (nodes := self.game.size.nodes) > max_nodes:
            raise TooLargeError(
                f"a lock needs the whole tree of {self.game.name}, which has {count_text(nodes)} "
                f"nodes, and the limit is {max_nodes:,} (--max-nodes). `verify --policy` gives the "
                "best response to a whole policy at any size. In a game of your own, a Chance "
                "node can stand for the locked mix."
            )
        return self.flattened(max_nodes)

    def mixes_to_lock(
        self, lockable: Any, player: int, mixes: Mapping[str, GivenMix]
    ) -> Mapping[str, GivenMix]:
        found = {
            name: mixes.get(name) or mixes.get(ANY_HISTORY + name.rpartition(SEPARATOR)[2])
            for name in lockable.infosets[player].names
        }
        return {name: mix for name, mix in found.items() if mix}

    def own_counts(self) -> dict[str, tuple[int, int]]:
        game = self.game
        first, second = (int(np.count_nonzero(game.kind == player)) for player in (0, 1))
        return {"states": (first, second), "views": (len(game.views[0]), len(game.views[1]))}

    def sequence_form(self) -> "SequenceForm":
        from ..sequence_form.of_states import StateSequenceForm

        return StateSequenceForm(self.game, self.flattened())

    def certificate_rules(self) -> dict[str, Any]:
        """The states in an order of play, and then a position for each payoff."""
        game = self.game
        if len(game.child) > MAX_CERTIFIED_MOVES:
            raise TooLargeError(
                f"{game.name} has {len(game.child):,} moves between its states, and a "
                f"certificate's limit is {MAX_CERTIFIED_MOVES:,}"
            )
        order, endings = game.survey.order, np.arange(len(game.payoffs))
        # An ending's negative number counts from the end of this.
        places = np.append(np.argsort(order), len(order) + endings[::-1])
        following, starts = places[game.child].tolist(), game.first_child.tolist()
        positions: list[dict[str, Any]] = []
        for state in order.tolist():
            mover, view = int(game.kind[state]), int(game.view[state])
            position: dict[str, Any] = {"view": view + mover * len(game.views[0])}
            if mover == CHANCE:
                position = {"chances": list(map(fraction_text, game.distributions[view]))}
            positions.append(position | {"next": following[starts[state] : starts[state + 1]]})
        views = [
            [player, name, list(labels)]
            for player, own in enumerate(game.views)
            for name, labels in zip(own.names, own.actions, strict=True)
        ]
        payoffs = [{"payoff": fraction_text(payoff)} for payoff in game.payoffs]
        return {"views": views, "positions": positions + payoffs}
