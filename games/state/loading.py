"""From a `StateGame` to its checked graph."""

from dataclasses import fields
from typing import Any

import numpy as np

from nashcheck.support.errors import located
from nashcheck.support.progress import tell_progress
from nashcheck.support.python_source import users_code

from ..definition import TERMINAL
from ..game import MAX_NODES
from ..tree.walk import start_of
from .builder import MOVES_PER_STATE, GraphBuilder
from .definition import StateGame, has_array_rules
from .graph import StateGraph
from .plain_visit import PlainVisit
from .symmetry import checked_symmetries

# A whole number takes a tenth of the memory of a state in Python, so there may be more of them.
ARRAY_STATES_PER_NODE = 10


def load_states(
    definition: StateGame,
    name: str,
    max_nodes: int = MAX_NODES,
    kind: type[StateGraph] = StateGraph,
) -> StateGraph:
    """`kind` is the class of the result, for a built-in game that has ways of its own."""
    try:
        builder = _visited(definition, name, max_nodes)
        arrays = builder.finish()
    finally:
        tell_progress("")
    game = kind(*(getattr(arrays, field.name) for field in fields(arrays)))
    game.name, game.notes, game.definition = name, builder.notes, definition
    game.view_keys = builder.view_keys

    def place(state: int) -> str:
        number = np.flatnonzero(np.array(builder.kind) != TERMINAL)[state]
        return f"at [{builder.history(int(number))}]"

    with located(name):
        rules, declared = (_member(definition, key) for key in ("rules", "symmetries"))
        game.rules = rules if isinstance(rules, str) else ""
        game.declared_symmetries = checked_symmetries(game, declared, place)
    return game


def _member(definition: StateGame, key: str) -> Any:
    with users_code(f"`{key}`"):
        return getattr(definition, key)


def _visited(definition: StateGame, name: str, max_nodes: int) -> GraphBuilder:
    start = start_of(definition, name)
    most_moves = MOVES_PER_STATE * ARRAY_STATES_PER_NODE * max_nodes
    if has_array_rules(definition):
        from .array_visit import ArrayVisit  # numba loads slowly

        builder = GraphBuilder(name, ARRAY_STATES_PER_NODE * max_nodes, most_moves)
        ArrayVisit(definition, builder).run(start)
    else:
        builder = GraphBuilder(name, max_nodes, most_moves)
        PlainVisit(definition, builder).run(start)
    return builder
