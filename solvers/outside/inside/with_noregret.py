"""noregret's regret minimisers on a sequence form, alternating as in its own solver."""

from typing import Any

import noregret  # type: ignore[import-not-found]
import numpy as np
from ordered_set import OrderedSet  # type: ignore[import-not-found]
from scipy import sparse


class Peer:
    def __init__(self, threads: int, rule: str, gamma: int) -> None:
        # Its MKL kernel is half as slow again on one thread, and takes a gigabyte to install.
        backend = noregret.FPKer()
        payoffs, form = sparse.load_npz("payoffs.npz"), np.load("treeplexes.npz")
        treeplexes = [(form[f"first{each}"], form[f"parent{each}"]) for each in (0, 1)]
        self._predictive, discounted = rule.startswith("p"), "dcfr" in rule
        # Its matrix games are dense, and much faster than the same game as a tree. They have no
        # place for an ending that comes before both players have moved.
        ends_early = payoffs[[0]].nnz or payoffs[:, [0]].nnz
        self._is_matrix = not ends_early and all(len(parent) == 1 for _, parent in treeplexes)
        if self._is_matrix:
            self._game = noregret.matrix_game(backend, payoffs[1:, 1:].toarray())
            kind = noregret.DRM if discounted else noregret.RM_plus
            domains = self._game.dimensions
        else:
            domains = tuple(_polytope(backend, *treeplex) for treeplex in treeplexes)
            self._game = noregret.EFG_2p0s(backend, sparse.csr_array(payoffs), domains)
            kind = noregret.DCFR if discounted else noregret.CFR_plus
        self._players = [kind(backend, domain, gamma=gamma) for domain in domains]
        self._current = [player.output(self._predictive) for player in self._players]

    def iterate(self) -> None:
        for own, player in enumerate(self._players):
            player.observe(self._game.utility(own, self._current[1 - own]))
            self._current[own] = player.output(self._predictive)

    def gap(self) -> float:
        return 2 * self._game.exploitability(*(each.average_strategy for each in self._players))

    def weights(self, player: int) -> np.ndarray:
        average = self._players[player].average_strategy
        return np.append(1.0, average) if self._is_matrix else average


def _polytope(backend: Any, first: np.ndarray, parent: np.ndarray) -> Any:
    """Infosets and moves are named by our numbers, so its sequences come in our order."""
    infoset_of = np.searchsorted(first, parent, side="right") - 1
    actions = {i: OrderedSet(range(first[i], first[i + 1])) for i in range(len(parent))}
    parents = {i: (int(infoset_of[i]), int(p)) if p else None for i, p in enumerate(parent)}
    return noregret.SequenceFormPolytope(backend, actions, parents)
