"""The public form: a game of private hands in which every move is seen by both players.

A game describes its public *states*. Many histories may share a state (in Liar's Dice only the
last bid matters), so the states stay few where the histories number 2^60.
"""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

from ..definition import Chance, Decision, Node, Terminal
from ..game import Game, Size
from .graph import PublicGraph
from .nodes import Ending, Hands, PublicDecision, PublicNode


class PublicGame(Game):
    """Subclasses set `root` and `hands`, and write `public_node`. All else follows from those."""

    root: Hashable
    hands: tuple[Hands, Hands]
    # Pairs of hands, by position, that cannot be dealt together.
    clashes: Sequence[tuple[int, int]] = ()

    @abstractmethod
    def public_node(self, state: Any) -> PublicNode: ...

    def hand_name(self, text: str) -> str:
        """The name of the hand that a user means by `text`."""
        return text

    @cached_property
    def graph(self) -> PublicGraph:
        return PublicGraph(self.root, self.public_node, self.hands, self.clashes)

    @property
    def size(self) -> Size:
        return self.graph.size

    @property
    def payoff_range(self) -> tuple[float, float]:
        return self.graph.payoff_range

    @property
    def fingerprint(self) -> str:
        return self.graph.fingerprint

    @property
    def start(self) -> None:
        return None

    def node(self, state: Any) -> Node:
        """The ordinary view, whose states are (both hands, public state, history as text)."""
        if state is None:
            return self._deal()
        dealt, public_state, history = state
        public = self._public_nodes.get(public_state)
        if public is None:
            public = self._public_nodes[public_state] = self.public_node(public_state)
        if isinstance(public, Ending):
            first, second = public.classes
            return Terminal(public.payoffs[first[dealt[0]]][second[dealt[1]]])
        prefix = f"{history} " if history else ""
        if isinstance(public, PublicDecision):
            hand = self.hands[public.player].names[dealt[public.player]]
            moves = {move: (dealt, after, prefix + move) for move, after in public.moves.items()}
            return Decision(public.player, f"{hand}|{history}", moves)
        return Chance(
            [
                (shown.probability, (dealt, shown.state, prefix + shown.label))
                for shown in public.outcomes
                if dealt[0] not in shown.excludes[0] and dealt[1] not in shown.excludes[1]
            ]
        )

    @cached_property
    def _public_nodes(self) -> dict[Hashable, PublicNode]:
        return {}

    def _deal(self) -> Chance:
        clashes = set(self.clashes)
        weights = {
            (first, second): first_weight * second_weight
            for first, first_weight in enumerate(self.hands[0].weights)
            for second, second_weight in enumerate(self.hands[1].weights)
            if (first, second) not in clashes
        }
        total = sum(weights.values())
        return Chance(
            [(Fraction(weight, total), (dealt, self.root, "")) for dealt, weight in weights.items()]
        )
