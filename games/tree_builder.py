"""Collects nodes in depth-first order, checks them, and makes a `Tree`."""

from array import array
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from .arrays import depths
from .definition import CHANCE, TERMINAL, Number
from .errors import InfosetActionsError, TooLargeError
from .game import MAX_NODES
from .numbers import Numbers
from .tree import Infosets, Tree

RAISE_THE_LIMIT = "Raise it with --max-nodes."


def too_many_nodes(name: str, max_nodes: int) -> TooLargeError:
    return TooLargeError(
        f"{name} has more than {max_nodes:,} nodes, which is the limit. {RAISE_THE_LIMIT}"
    )


class TreeBuilder:
    """Add each node, then its whole subtrees from first to last."""

    def __init__(self, name: str, max_nodes: int = MAX_NODES) -> None:
        self.name = name
        self._max_nodes = max_nodes
        self._promised = 1
        self._kind = array("b")
        self._parent, self._infoset = array("q"), array("i")
        self._probability, self._payoff = array("i"), array("i")
        self._probability_codes: dict[Number, int] = {1: 0}
        self._payoff_codes: dict[Number, int] = {0: 0}
        self._positions: tuple[dict[str, int], dict[str, int]] = ({}, {})
        self._actions: tuple[list[tuple[str, ...]], list[tuple[str, ...]]] = ([], [])
        # The parent and probability code of each node still to come, the next one last.
        self._awaited = [(-1, 0)]

    @property
    def complete(self) -> bool:
        return not self._awaited

    def add_terminal(self, payoff: Number) -> None:
        codes = self._payoff_codes
        self._add(TERMINAL, -1, codes.setdefault(payoff, len(codes)))

    def add_chance(self, probabilities: Sequence[Fraction]) -> None:
        """The probabilities must add to exactly 1: see `exact_distribution`."""
        node, codes = self._add(CHANCE, -1, 0), self._probability_codes
        self._await([(node, codes.setdefault(p, len(codes))) for p in reversed(probabilities)])

    def add_decision(self, player: int, infoset: str, actions: tuple[str, ...]) -> None:
        known = self._actions[player]
        position = self._positions[player].setdefault(infoset, len(known))
        if position == len(known):
            if not actions or len(set(actions)) < len(actions):
                raise InfosetActionsError(
                    f"player {player + 1}'s infoset {infoset!r} needs at least one action, "
                    f"each with a label of its own, and has {list(actions)}"
                )
            known.append(actions)
        elif known[position] != actions:
            raise InfosetActionsError(
                f"player {player + 1}'s infoset {infoset!r} has the actions "
                f"{list(known[position])} at one node and {list(actions)} at another"
            )
        self._await([(self._add(player, position, 0), 0)] * len(actions))

    def known_actions(self, player: int, infoset: str) -> tuple[str, ...] | None:
        position = self._positions[player].get(infoset)
        return None if position is None else self._actions[player][position]

    def finish(self) -> Tree:
        """The tree. Its recall is not checked yet: call `check_recall`."""
        parent = np.asarray(self._parent)
        order = np.argsort(depths(parent), kind="stable")
        first, second = (Infosets(list(self._positions[p]), self._actions[p]) for p in (0, 1))
        tree = Tree(
            kind=np.asarray(self._kind)[order],
            child_count=np.bincount(parent[1:], minlength=len(parent)).astype(np.int32)[order],
            infoset=np.asarray(self._infoset)[order],
            probability=Numbers(np.asarray(self._probability)[order], [*self._probability_codes]),
            payoff=Numbers(np.asarray(self._payoff)[order], [*self._payoff_codes]),
            infosets=(first, second),
        )
        tree.name = self.name
        return tree

    def _add(self, kind: int, infoset: int, payoff: int) -> int:
        parent, probability = self._awaited.pop()
        self._kind.append(kind)
        self._parent.append(parent)
        self._infoset.append(infoset)
        self._probability.append(probability)
        self._payoff.append(payoff)
        return len(self._kind) - 1

    def _await(self, children: list[tuple[int, int]]) -> None:
        self._promised += len(children)
        if self._promised > self._max_nodes:
            raise too_many_nodes(self.name, self._max_nodes)
        self._awaited += children
