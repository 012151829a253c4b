"""A public game as the kernels see it. Payoffs are each player's own, in units of the largest."""

import numpy as np

from nashcheck.games.public import subtrees
from nashcheck.games.public.game import PublicGame

from ..kernels.terminals import terminals_of
from .shape import edges_of

# What a strategy needs below a move grows about as this power of the histories that follow it.
_COST_POWER = 0.43


class Rules:
    def __init__(self, game: PublicGame) -> None:
        self.graph = graph = game.graph
        self.edges = edges_of(graph)
        # Reach is counted against the deals' weight, which heavy blockers can make tiny.
        self.mass = float(graph.deal.mass)
        self.weights = [each / self.mass for each in graph.weights]
        unit = game.payoff_scale / self.mass
        self.terminals = [terminals_of(graph, p, unit, np.float64, by_class=True) for p in (0, 1)]
        # By edge. A default move costs nothing.
        self.cost = 2 ** (_COST_POWER * self.edges.size) * ~subtrees.unavoidable_edges(graph)
