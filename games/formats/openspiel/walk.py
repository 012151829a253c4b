"""Flattens a turn-based game of OpenSpiel's to a `Tree`."""

import math
import random
import statistics
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from nashcheck.support.errors import (
    EndlessGameError,
    InfosetActionsError,
    ProbabilityError,
    TooLargeError,
)
from nashcheck.support.numbers import checked_number, exact_distribution, simple_fraction

from ...game import MAX_NODES
from ...tree.builder import TreeBuilder, labels_text, too_many_nodes
from ...tree.endless import endless
from ...tree.matrix import action_labels, unequal_sums
from ...tree.tree import Tree

_PROBES = 33
_LONGEST_PROBE = 10_000
_NODES_OF_A_GLANCE = 30_000
_SUM_ROUNDING = 1e-12
# Where infosets are named by long histories, memory runs out long before the nodes do. So names
# of more than this length may add up to only so many characters for each node allowed.
_LONG_NAME, _CHARACTERS_PER_NODE = 1_000, 20
_NAMES_GROW = ", and its infosets' names fill memory"


def information_string(state: Any, player: int) -> str:
    return state.information_state_string(player)


class Walk:
    def __init__(
        self, game: Any, name: str, infoset_of: Callable[[Any, int], str] = information_string
    ) -> None:
        self.game, self.name, self._infoset_of = game, name, infoset_of
        self.rescaled = False
        # The first leaf's history and payoffs, whose sum every leaf must have.
        self._first_leaf: tuple[str, tuple[Any, ...]] = ("", ())

    def tree(self, max_nodes: int) -> Tree:
        hopeless = self._typical_estimate() > math.log(10 * max(max_nodes, 1))
        builder = TreeBuilder(
            self.name, min(max_nodes, _NODES_OF_A_GLANCE) if hopeless else max_nodes
        )
        try:
            self._fill(builder, _CHARACTERS_PER_NODE * max(max_nodes, MAX_NODES))
        except TooLargeError:
            if hopeless:
                # Raising the limit would not help a game that is also forgetful, so say that first.
                builder.cut_short().check_recall()
            raise too_many_nodes(self.name, max_nodes) from None
        tree = builder.finish()
        tree.constant_sum = sum(self._first_leaf[1])
        if self.rescaled:
            tree.notes = ("Some probabilities missed 1 by rounding, and were rescaled.",)
        tree.check_recall()
        return tree

    def glance(self) -> None:
        """Raises what is wrong with the game's first nodes."""
        builder = TreeBuilder(self.name, _NODES_OF_A_GLANCE)
        with suppress(TooLargeError):
            self._fill(builder, _CHARACTERS_PER_NODE * MAX_NODES)
        builder.cut_short().check_recall()

    def _typical_estimate(self) -> float:
        """The logarithm of the median of Knuth's (1975) estimates of the count of leaves.

        Each is unbiased, so the chance that their median is ten times too high is below 1e-8.
        """
        rng, estimates = random.Random(0), []
        for _ in range(_PROBES):
            state, estimate = self.game.new_initial_state(), 0.0
            for _ in range(_LONGEST_PROBE):
                if estimate > 100 or not (actions := state.legal_actions()):
                    break
                estimate += math.log(len(actions))
                state.apply_action(rng.choice(actions))
            estimates.append(estimate)
        return statistics.median(estimates)

    def _fill(self, builder: TreeBuilder, characters: int) -> None:
        known: tuple[dict[str, tuple[list[int], tuple[str, ...]]], ...] = ({}, {})
        payoffs: dict[tuple[float, ...], Any] = {}
        distribution = cache(exact_distribution)
        state = self.game.new_initial_state()
        pending: list[tuple[Any, int]] = []
        while True:
            player = state.current_player()
            if player >= 0:
                infoset, actions = self._infoset_of(state, player), state.legal_actions()
                seen = known[player].get(infoset)
                if seen is None or seen[0] != actions:
                    labels = action_labels([state.action_to_string(player, a) for a in actions])
                    if seen is not None:
                        raise InfosetActionsError(
                            f"{self.name}: player {player + 1}'s infoset {infoset!r} has the "
                            f"actions {labels_text(labels)} at [{builder.history()}], and "
                            f"{labels_text(seen[1])} elsewhere"
                        )
                    seen = known[player][infoset] = (actions, labels)
                    if len(infoset) > _LONG_NAME and (characters := characters - len(infoset)) < 0:
                        raise EndlessGameError(
                            f"{self.name}: {endless(state.move_number(), _NAMES_GROW)}"
                        )
                builder.add_decision(player, infoset, seen[1])
                pending += [(state, action) for action in reversed(actions)]
            elif state.is_terminal():
                if (returns := tuple(state.returns())) not in payoffs:
                    payoffs[returns] = self._payoff(returns, builder)
                builder.add_terminal(payoffs[returns])
            else:
                outcomes = state.chance_outcomes()
                try:
                    probabilities, rescaled = distribution(tuple(p for _, p in outcomes))
                except ProbabilityError as error:
                    raise builder.located(error) from None
                self.rescaled |= rescaled
                builder.add_chance(probabilities)
                pending += [(state, action) for action, _ in reversed(outcomes)]
            if not pending:
                return
            parent, action = pending.pop()
            state = parent.child(action)

    def _payoff(self, returns: tuple[float, ...], builder: TreeBuilder) -> Any:
        what = f"a payoff of {self.name}"
        exact = tuple(simple_fraction(checked_number(each, what)) for each in returns)
        if not self._first_leaf[1]:
            self._first_leaf = (f"[{builder.history()}]", exact)
        first = self._first_leaf[1]
        if abs(sum(exact) - sum(first)) > _SUM_ROUNDING * max(map(abs, exact + first)):
            raise unequal_sums(self.name, self._first_leaf, (f"[{builder.history()}]", exact))
        return exact[0].numerator if exact[0].denominator == 1 else exact[0]
