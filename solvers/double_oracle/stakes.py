"""What a public game pays where play stops, hand against hand."""

import math
from typing import Self

import numpy as np

from nashcheck.games.definition import CHANCE, TERMINAL
from nashcheck.games.public.graph import PublicGraph
from nashcheck.games.support.numbers import filled

from ..interface import Problem

_BYTES_PER_FRACTION = 100


class Stakes:
    """`blocks[stop[state]]` is paid if the game ends at a state, or with its default move.

    The entries hold the chances of the hands. Where the default move does not end the game, and
    where chance moves, `stop` is -1, and that last block is 0.
    """

    def __init__(self, graph: PublicGraph, exact: bool) -> None:
        weights, tables = graph.chances(exact)
        deal = np.outer(*weights)
        deal[graph.clashes[:, 0], graph.clashes[:, 1]] *= 0
        self.blocks = filled((len(tables) + 1, *deal.shape), 0, exact)
        for state in np.flatnonzero(graph.kind == TERMINAL):
            classes = np.ix_(*(each[graph.class_map[state]] for each in graph.classes))
            self.blocks[graph.ending[state]] = deal * tables[graph.ending[state]][classes]
        self.stop = stops(graph)

    @classmethod
    def within_limit(cls, problem: Problem, graph: PublicGraph, exact: bool) -> Self:
        count = len(graph.tables) * math.prod(graph.hand_count)
        problem.require_memory(
            count * (_BYTES_PER_FRACTION if exact else 16), "the table of payoffs"
        )
        return cls(graph, exact)


def stops(graph: PublicGraph) -> np.ndarray:
    """For each state, the ending that it is or that its default move leads to; else -1."""
    stop, deciding = graph.ending.copy(), np.flatnonzero(graph.kind < CHANCE)
    stop[deciding] = graph.ending[
        graph.target[graph.first_edge[deciding] + graph.default[deciding]]
    ]
    return stop
