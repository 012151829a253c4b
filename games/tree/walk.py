"""Flattens a definition to a `Tree`, without recursion, and says where any fault lies."""

import inspect
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any

from nashcheck.support.errors import InputError, PlayerCountError, TooLargeError
from nashcheck.support.numbers import Number, checked_number, exact_distribution
from nashcheck.support.python_source import describe_exception, users_code
from nashcheck.support.text import state_text

from ..definition import Chance, Decision, Definition, Terminal
from ..game import MAX_NODES
from .builder import TreeBuilder
from .endless import WATCHED_DEPTH, LineWatch, endless
from .infoset_names import InfosetNames
from .state_watch import StateWatch
from .tree import Tree

# A game that runs out of nodes this deep is more likely endless than large.
_SUSPECT_DEPTH = 10_000


def walk(definition: Definition, name: str, max_nodes: int = MAX_NODES) -> Tree:
    builder = TreeBuilder(name, max_nodes)
    nodes, watch = _Nodes(builder), LineWatch(max_nodes)
    node_of = StateWatch(definition).node
    state, depth = start_of(definition, name), 0
    pending, depths = [state], [depth]
    try:
        while pending:
            state, depth = pending.pop(), depths.pop()
            if depth >= WATCHED_DEPTH:
                watch.visit(state, depth)
            if children := nodes.add(node_of(state)):
                pending += reversed(children)
                depths += [depth + 1] * len(children)
    except TooLargeError:
        if depth < _SUSPECT_DEPTH or max_nodes < MAX_NODES:
            raise
        raise builder.located(endless(depth), state_text(state)) from None
    except InputError as error:
        raise builder.located(error, state_text(state)) from None
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raised = InputError(f"node() raised {describe_exception(error)}")
        raise builder.located(raised, state_text(state)) from error
    tree = builder.finish()
    if nodes.rescaled:
        tree.notes = (rescaled_note(nodes.rescaled),)
    tree.check_recall()
    return tree


def start_of(definition: Definition, name: str) -> Any:
    with users_code(f"{name}: `start`"):
        start = definition.start
    if inspect.ismethod(start):
        raise InputError(f"{name}: `start` must be the first state itself; mark it @property")
    return start


def rescaled_note(history: str) -> str:
    return (
        f"The probabilities at [{history}] missed 1 by rounding. "
        "They, and any others that did, were rescaled to add to 1."
    )


def not_a_node(node: Any) -> InputError:
    return InputError(
        f"node() must return a Chance, a Decision or a Terminal, not {state_text(node)}"
    )


def checked_decision(node: Decision) -> tuple[int, Mapping[Any, Any]]:
    """The player and the moves."""
    if node.player not in (0, 1):
        raise PlayerCountError(f"a player must be 0 or 1, not {state_text(node.player)}")
    if type(node.moves) is not dict and not isinstance(node.moves, Mapping):
        raise InputError(
            f"moves must be a dict from label to next state, not {state_text(node.moves)}"
        )
    return int(node.player), node.moves


def checked_outcomes(node: Chance) -> list[Any]:
    listed = hasattr(node.outcomes, "__iter__") and not isinstance(node.outcomes, Mapping)
    outcomes = list(node.outcomes) if listed else []
    if not listed or not all(isinstance(o, tuple | list) and len(o) == 2 for o in outcomes):
        raise InputError(
            f"Chance takes a list of (probability, next state), not {state_text(node.outcomes)}"
        )
    return outcomes


class _Nodes:
    """Checks each node that a definition returns, and hands it to the builder."""

    def __init__(self, builder: TreeBuilder) -> None:
        self.builder = builder
        self._infosets = (InfosetNames(), InfosetNames())
        # The history of the first chance node that had to be rescaled.
        self.rescaled = ""

    def add(self, node: Any) -> list[Any]:
        """Returns the states that follow."""
        if isinstance(node, Terminal):
            self.builder.add_terminal(checked_number(node.payoff, "the first player's payoff"))
            return []
        if isinstance(node, Decision):
            return self._decision(node)
        if isinstance(node, Chance):
            return self._chance(node)
        raise not_a_node(node)

    def _decision(self, node: Decision) -> list[Any]:
        player, moves = checked_decision(node)
        infoset = self._infosets[player].name(node.infoset)
        labels, states = tuple(map(str, moves)), list(moves.values())
        known = self.builder.known_actions(player, infoset)
        if known is not None and known != labels and sorted(known) == sorted(labels):
            by_label = dict(zip(labels, states, strict=True))
            labels, states = known, [by_label[label] for label in known]
        self.builder.add_decision(player, infoset, labels)
        return states

    def _chance(self, node: Chance) -> list[Any]:
        outcomes = checked_outcomes(node)
        given = [checked_number(probability, "a probability") for probability, _ in outcomes]
        probabilities, rescaled = _distribution(*given)
        if rescaled and not self.rescaled:
            self.rescaled = self.builder.history()
        self.builder.add_chance(probabilities)
        return [state for _, state in outcomes]


@lru_cache(maxsize=256, typed=True)
def _distribution(*probabilities: Number) -> tuple[list[Fraction], bool]:
    return exact_distribution(probabilities)
