"""A public game as JSON data, so that a house rule is stored without its code."""

from collections.abc import Mapping
from operator import index
from typing import Any

from ..public.checks import check_public_game
from ..public.game import PublicGame
from ..public.nodes import Ending, Hands, PublicChance, PublicDecision, PublicNode, Reveal
from ..support.numbers import checked_number, fraction_from_text, fraction_text


def public_game_as_data(game: PublicGame) -> dict[str, Any]:
    graph = game.graph
    return {
        "hands": [
            {"names": list(each.names), "weights": list(map(int, each.weights))}
            for each in game.hands
        ],
        "clashes": graph.clashes.tolist(),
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
        first, second = (Hands(list(each["names"]), each["weights"]) for each in data["hands"])
        self.hands = (first, second)
        self.clashes = [(index(g), index(h)) for g, h in data["clashes"]]
        self._states = dict(enumerate(data["states"]))
        check_public_game(self)

    def public_node(self, state: int) -> PublicNode:
        data = self._states[state]
        if "moves" in data:
            return PublicDecision(index(data["player"]), dict(data["moves"]), data["default"])
        if "payoffs" in data:
            first, second = (tuple(map(index, each)) for each in data["classes"])
            payoffs = [[fraction_from_text(text) for text in row] for row in data["payoffs"]]
            return Ending((first, second), payoffs)
        return PublicChance(
            [
                Reveal(label, fraction_from_text(chance), after, (frozenset(g), frozenset(h)))
                for label, chance, after, g, h in data["outcomes"]
            ]
        )
