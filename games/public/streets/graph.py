"""The graph of a game of streets, made a state of the betting at a time."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from nashcheck.support.arrays import offsets
from nashcheck.support.numbers import fraction_text

from ...definition import CHANCE, TERMINAL
from ...game import Size
from ..deal import Deal
from ..frozen import FrozenRules
from ..graph import PublicGraph, default_of, labels_of
from ..nodes import Fold
from ..payoffs import ReachedEnding, TerminalPayoffs
from .lines import BettingNode, Lines, ShowHands
from .runouts import Runouts

Item = TypeVar("Item")


class _OnDemand(Sequence[Item]):
    def __init__(self, make: Callable[[int], Item], count: int) -> None:
        self._make, self._positions = make, range(count)

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, position: Any) -> Any:
        return self._make(self._positions[position])


class StreetGraph(PublicGraph):
    """Each state of the betting has a run of states, one for each set of its street's cards.

    The game is asked for a node only when that is read.
    """

    def __init__(
        self, rules: FrozenRules, lines: Lines, runouts: Runouts, strengths: np.ndarray
    ) -> None:
        self._rules, self._lines, self._runouts = rules, lines, runouts
        self._strengths = strengths
        self.hands = rules.hands
        self.deal = Deal(self.hands, rules.clashes)
        self.weights = self.deal.weights()
        self.hand_count = (len(self.weights[0]), len(self.weights[1]))
        self.masks = [runouts.allowed(h.cards) & (np.array(h.weights) != 0) for h in self.hands]
        self._lay_out_states()
        self._endings = np.flatnonzero(self.kind == TERMINAL).astype(np.int32)
        self.ending = np.full(len(self.kind), -1, dtype=np.int32)
        self.ending[self._endings] = np.arange(len(self._endings))
        self.nodes = _OnDemand(self._node, len(self.kind))
        endings = _OnDemand(self._reached_ending, len(self._endings))
        self.payoffs = TerminalPayoffs(self.deal, endings, self.masks)
        amounts = [amount for node in lines.nodes for amount in _amounts(node)]
        self.payoffs.range = (float(min(amounts)), float(max(amounts)))
        self.make_read_only()

    @cached_property
    def history_count(self) -> list[int]:
        orders = np.diff(self._runouts.first_board) // np.diff(self._runouts.first_set)
        counts = np.bincount(self._run_of_line) * orders[self._lines.street[self._samples]]
        return np.repeat(counts, np.diff(self._first_state)).tolist()

    @cached_property
    def size(self) -> Size:
        lines, runouts = self._lines, self._runouts

        def over_boards(by_set: np.ndarray) -> np.ndarray:
            """By line, the sum over the boards of its street."""
            by_board = by_set.astype(np.int64)[runouts.set_of]
            return np.add.reduceat(by_board, runouts.first_board[:-1])[lines.street]

        first, second = (each.astype(np.float32) for each in self.masks)
        deals = over_boards((first @ self.deal.compatible * second).sum(axis=1, dtype=np.float64))
        held = [over_boards(self.masks[p].sum(axis=1)) * (lines.kind == p) for p in (0, 1)]
        return Size(
            nodes=1 + int(deals.sum()),
            terminals=int(deals[lines.kind == TERMINAL].sum()),
            infosets=(int(held[0].sum()), int(held[1].sum())),
            sequences=(1 + int(held[0] @ lines.child_count), 1 + int(held[1] @ lines.child_count)),
        )

    def fingerprint(self) -> str:
        """Saved solutions hold it, so what goes into it must never change."""
        hands = [
            [each.names, each.cards, list(map(fraction_text, weights))]
            for each, weights in zip(self.hands, self.deal.weights(exact=True), strict=True)
        ]
        lines = [
            [kind, labels_of(node), default_of(node), list(map(fraction_text, _amounts(node)))]
            for kind, node in zip(self._lines.kind.tolist(), self._lines.nodes, strict=True)
        ]
        digest = hashlib.sha256(json.dumps([hands, self._runouts.deck, lines]).encode())
        digest.update(np.asarray(self._strengths, "<i4").tobytes())
        return digest.hexdigest()

    def _lay_out_states(self) -> None:
        lines, runouts = self._lines, self._runouts
        # In the order of their last lines, the states of the betting all lead on.
        last_line = {state: line for line, state in enumerate(lines.states)}
        self._samples = np.array(sorted(last_line.values()))
        self._run_of_line = self._samples.searchsorted([last_line[s] for s in lines.states])
        streets = lines.street[self._samples]
        counts = np.diff(runouts.first_set)[streets]
        self._first_state = offsets(counts)
        # By line: what to add to a set's number for its state.
        shift = self._first_state[self._run_of_line] - runouts.first_set[lines.street]
        self.labels, sets, targets = [], [], []
        for line, street in zip(self._samples.tolist(), streets.tolist(), strict=True):
            sets.append(np.arange(*runouts.first_set[street : street + 2], dtype=np.int32))
            after = shift[lines.children(line)]
            if lines.kind[line] == CHANCE:
                targets.append(after + runouts.set_after[street])
                self.labels += self._cards_left[street]
            else:
                targets.append(after + sets[-1][:, None])
                self.labels += [labels_of(lines.nodes[line])] * len(sets[-1])
        self.exclusion = np.concatenate(sets)
        self.target = np.concatenate([each.ravel() for each in targets], dtype=np.int32)
        self.kind = np.repeat(lines.kind[self._samples], counts)
        self.move_count = np.repeat([each.shape[1] for each in targets], counts)
        self.first_edge = offsets(self.move_count)
        defaults = [default_of(lines.nodes[line]) for line in self._samples]
        self.default = np.repeat(np.array(defaults, dtype=np.int32), counts)

    @cached_property
    def _cards_left(self) -> list[list[tuple[str, ...]]]:
        """The labels of a deal, by street and set."""
        runouts, deck = self._runouts, self._runouts.deck
        return [
            [tuple(deck[card] for card in runouts.left(dealt)) for dealt in runouts.sets_on(street)]
            for street in range(runouts.streets - 1)
        ]

    def _node(self, state: int) -> Any:
        line = self._samples[self._first_state.searchsorted(state, "right") - 1]
        dealt = self._runouts.sets[self.exclusion[state]]
        return self._rules.node((self._lines.states[line], dealt))

    def _reached_ending(self, ending: int) -> ReachedEnding:
        state = int(self._endings[ending])
        cards = int(self.exclusion[state])
        chance = self._runouts.chance_of_board(len(self._runouts.sets[cards]))
        return ReachedEnding(self._node(state), chance, cards)


def _amounts(node: BettingNode) -> tuple[Any, ...]:
    if isinstance(node, Fold):
        return (node.amount,)
    return node.amounts if isinstance(node, ShowHands) else ()
