"""A public game as JSON data, so that a house rule is stored without its code."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from msgspec import Struct

from ..support.numbers import checked_number, fraction_text
from ..support.records import typed
from .checks import check_public_game
from .game import PublicGame
from .nodes import Ending, Hands, PublicChance, PublicDecision, PublicNode, Reveal


class _Game(Struct):
    hands: tuple[Hands, Hands]
    clashes: list[tuple[int, int]]
    states: list[dict[str, Any]]  # one of the three records below, told apart by its keys


class _Decision(Struct):
    player: int
    moves: list[tuple[str, int]]
    default: str


class _Ending(Struct):
    classes: tuple[tuple[int, ...], tuple[int, ...]]
    payoffs: list[list[Fraction]]


class _Chance(Struct):
    # The label, its chance, the next state, and each player's hands that it rules out.
    outcomes: list[tuple[str, Fraction, int, frozenset[int], frozenset[int]]]


def public_game_as_data(game: PublicGame) -> dict[str, Any]:
    graph = game.graph
    return {
        "hands": [
            {"names": list(each.names), "weights": list(map(int, each.weights))}
            for each in game.hands
        ],
        "clashes": graph.deal.blocked.tolist(),
        "states": [
            _node_as_data(node, graph.successors(state).tolist())
            for state, node in enumerate(graph.nodes)
        ],
    }


def _node_as_data(node: PublicNode, successors: list[int]) -> dict[str, Any]:
    if isinstance(node, PublicDecision):
        moves = list(zip(node.moves, successors, strict=True))
        return {"player": int(node.player), "moves": moves, "default": node.default}
    if isinstance(node, Ending):
        payoffs = [
            [fraction_text(checked_number(p, "a payoff")) for p in row] for row in node.payoffs
        ]
        return {"classes": [list(map(int, each)) for each in node.classes], "payoffs": payoffs}
    return {
        "outcomes": [
            [shown.label, fraction_text(shown.probability), state, *map(sorted, shown.excludes)]
            for shown, state in zip(node.outcomes, successors, strict=True)
        ]
    }


class DataPublicGame(PublicGame):
    """Anybody can write a matching fingerprint, so the data are checked like any input."""

    root = 0

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.name = "the stored game"
        stored = typed(data, _Game)
        self.hands, self.clashes = stored.hands, stored.clashes
        self._nodes = dict(enumerate(map(_node, stored.states)))
        check_public_game(self)

    def public_node(self, state: int) -> PublicNode:
        return self._nodes[state]


def _node(data: dict[str, Any]) -> PublicNode:
    if "moves" in data:
        decision = typed(data, _Decision)
        return PublicDecision(decision.player, dict(decision.moves), decision.default)
    if "payoffs" in data:
        ending = typed(data, _Ending)
        return Ending(ending.classes, ending.payoffs)
    outcomes = typed(data, _Chance).outcomes
    return PublicChance([Reveal(label, p, after, (g, h)) for label, p, after, g, h in outcomes])
