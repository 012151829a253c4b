"""A one-sided tree that grows, with the state of CFR on it.

One player is *restricted*, and pays a price for each new move. The other is *free*, and gets any
move that gains a little. A hand's move leaves when neither CFR nor a best response has a use for
it. Thresholds are shares of a `unit`, which is about the gap.
"""

from collections.abc import Callable, Sequence

import numpy as np

from nashcheck.games.public.histories import PublicTree
from nashcheck.support.errors import TooLargeError

from .pricing import Terms, Wanted, empty_wanted, wanted_moves
from .regrets import Learner, Variables, hand_back, iterate, learner_of, payoff_of
from .responses import Prices, Response, best_response
from .rules import Rules
from .sequences import (
    Changes,
    Sequences,
    mark_needed,
    mixes_of,
    no_sequences,
    reach_of,
    sequences_on,
)
from .shape import Shape, regrown
from .snapshot import Snapshot

# The share of the average that a round keeps. The tree changes, so old strategies soon mislead.
# The regrets are not discounted: that would let the steps grow until they overshoot.
_KEPT = 0.38
# After a round, the restricted player's regrets gain so much in the proportions of the average, or
# each rare move of the free player would swing its answer.
_INERTIA = 0.3
# At a new choice, the restricted player's default move starts with this much regret. With none, a
# hand would stake all on a raise that beats only the one rare hand that has come there so far.
_FIRST_REGRET = 2.5
# A greater unit counts as this, since the first rounds' strategies are not worth holding to.
_MOST_INERT_UNIT = 0.02
# Pricing follows each hand along the moves that it makes with more than this chance. It follows
# the free player on any line that gives up no more than the margin, too.
_FOLLOWED_REACH, _MARGIN = 0.02, 0.4
# What a move must gain, beside its price: for the free player, and for the restricted one.
_LEAST_GAIN, _LEAST_RESTRICTED_GAIN = 3e-3, 1e-4
# As shares of its price: what a move costs if other hands hold it, and else what it must gain over
# all hands.
_JOINING, _SHARED_GAIN = 0.012, 0.03
# A move of a higher price is barred. Until it is answered, any safe bid seems worth that much.
_HIGHEST_PRICE = 0.14
# CFR has no use for a move that it makes with less than this chance. The free player's rare moves
# are what keeps the other from forgetting their answers.
_LEAST_REACH, _LEAST_RESTRICTED_REACH = 0.002, 0.2

# Between two looks at the clock: the sequences at a tree's leaves, times the iterations.
_STEPS_PER_CALL = 10_000_000
# Memory at the peak, with the tree before, the best strategies and the referee's tables.
_SEQUENCE_BYTES, _NODE_BYTES, _NODE_AND_HAND_BYTES = 220, 400, 16


class GrownTree:
    shape: Shape
    sequences: tuple[Sequences, Sequences]

    def __init__(self, rules: Rules, restricted: int, most_bytes: float) -> None:
        self.rules, self.restricted, self._free = rules, restricted, 1 - restricted
        self._most_bytes = most_bytes
        # Of the last round: what the free player's average won, and the histories that CFR passed.
        self.value, self.visited = 0.0, 0
        # The restricted player's sequences that the last reshaping added, and those that it kept.
        self.added = self.kept = 0
        self.was_full = False  # at the last reshaping
        self._hoped = 0.0  # what the restricted player's last response won, after its prices
        self._response: Response | None = None  # the free player's, from the last survey
        root = PublicTree(rules.graph, np.array([-1]), np.array([-1]))
        self.take_on(root, [np.zeros((0, 3), np.int32)] * 2)

    @property
    def size(self) -> int:
        return sum(len(each.hand) for each in self.sequences)

    @property
    def promise(self) -> float:
        """What the restricted player still seemed to gain by new moves, at the last price."""
        return self._hoped + self.value

    @property
    def price_paid(self) -> float:
        """The highest at which none of the restricted player's moves would be barred."""
        shape, nodes = self.shape, np.unique(self.sequences[self.restricted].node)[1:]
        edges = self.rules.edges.first[shape.state[shape.parent[nodes]]] + shape.move[nodes]
        return _HIGHEST_PRICE / float(self.rules.cost[edges].max(initial=1))

    def take_on(self, tree: PublicTree, moves: Sequence[np.ndarray]) -> None:
        """Starts afresh on a tree. Each player has rows of (node, move, hand), rising by node."""
        shape = tree.first_child.astype(np.int32), tree.move.astype(np.int32)
        old, none_kept = no_sequences(len(tree)), np.zeros(0, dtype=bool)
        changes = [Changes(*shape, old, none_kept, rows, False) for rows in moves]
        self._rebuild(changes, np.ones(len(tree), dtype=bool), replying=-1)

    def solve(self, count: int, unit: float, stop: Callable[[], bool]) -> Snapshot:
        """Runs so many iterations, and then a `survey`."""
        rules, (first, second) = self.rules, self.sequences
        is_met = (first.end > first.first) & (second.end > second.first)
        learners, variables = zip(*(self._learner(p, is_met) for p in (0, 1)), strict=True)
        at_once = 1 + _STEPS_PER_CALL // (1 + sum(len(each.ending_place) for each in learners))
        for done in range(0, count, at_once):
            iterate(learners, min(at_once, count - done), 1 / count)
            if stop():
                break
        for p, own in enumerate(self.sequences):
            hand_back(learners[p], variables[p], own, self._least_reach(p, unit))
        self.visited = 2 * count * int(np.count_nonzero(is_met))
        snapshot = self.survey()
        for p, learner in enumerate(learners):
            learner.plan[:] = self._reach[p].weighted[variables[p].sequences]
        self.value = payoff_of(learners[self._free], learners[self.restricted]) * rules.mass
        self._add_inertia(unit)
        return snapshot

    def survey(self) -> Snapshot:
        """Measures the restricted player's average in the whole game."""
        rules, own = self.rules, self.sequences[self.restricted]
        self._reach = list(map(reach_of, self.sequences, rules.weights))
        no_price = np.zeros_like(rules.cost)
        self._response = self._respond(self._free, Prices(no_price, no_price))
        reach, conceded = self._reach[self.restricted].given_hand, self._won_by(self._response)
        return Snapshot(self.restricted, self.shape, own.node, own.hand, reach, conceded)

    def reshape(self, price: float | None, unit: float) -> None:
        """Takes in the moves that the last survey calls for, and drops those that are out of use.

        `price` is for a unit of cost. With None, the restricted player gets no move.
        """
        if self._response is None:
            return
        by_free, self._response = self._wanted_by_free(self._response, unit), None
        by_restricted = self._wanted_by_restricted(price, unit)
        wanted = [by_restricted if p == self.restricted else by_free for p in (0, 1)]
        self._change_within_room(wanted, [self._in_use(p, wanted[p], unit) for p in (0, 1)])
        self._add_first_regrets(unit)

    def _learner(self, player: int, is_met: np.ndarray) -> tuple[Learner, Variables]:
        terminals, weights = self.rules.terminals[player], self.rules.weights[player]
        learner, variables = learner_of(
            self.shape, self.sequences[player], is_met, terminals, weights
        )
        learner.average[:] *= _KEPT
        return learner, variables

    def _add_inertia(self, unit: float) -> None:
        own, reach = self.sequences[self.restricted], self._reach[self.restricted].given_hand
        own.regret[:] += _INERTIA * min(unit, _MOST_INERT_UNIT) * mixes_of(own, reach)

    def _add_first_regrets(self, unit: float) -> None:
        own = self.sequences[self.restricted]
        is_new = np.bincount(own.default, own.regret)[own.default] == 0
        own.regret[own.default[is_new]] = _FIRST_REGRET * min(unit, _MOST_INERT_UNIT)

    def _in_use(self, player: int, wanted: Wanted, unit: float) -> np.ndarray:
        """By sequence. CFR makes no part of a line until the tree holds enough of it to gain.

        So what a best response relies on stays too, or the parts would come and go in turn.
        """
        in_use = self._reach[player].given_hand > self._least_reach(player, unit)
        return in_use | wanted.is_relied_on | self.sequences[player].is_made

    def _least_reach(self, player: int, unit: float) -> float:
        return unit * (_LEAST_RESTRICTED_REACH if player == self.restricted else _LEAST_REACH)

    def _respond(self, player: int, prices: Prices) -> Response:
        reach = self._reach[1 - player].weighted
        return best_response(self.rules, player, prices, self.shape, self.sequences, reach)

    def _won_by(self, response: Response) -> float:
        weights = self.rules.weights[response.player]
        return float(response.values[response.row[0], : len(weights)] @ weights) * self.rules.mass

    def _wanted_by_free(self, response: Response, unit: float) -> Wanted:
        terms = Terms(
            weights=self.rules.weights[self._free],
            is_played=self._reach[self._free].given_hand > _FOLLOWED_REACH,
            margin=_MARGIN * unit,
            least_lead=_LEAST_GAIN * unit,
            least_gain=np.full_like(self.rules.cost, _LEAST_GAIN * unit),
            takes_all=True,
        )
        return wanted_moves(response, terms)

    def _wanted_by_restricted(self, price: float | None, unit: float) -> Wanted:
        if price is None:
            return empty_wanted(0, len(self.sequences[self.restricted].hand))
        by_edge = price * self.rules.cost
        opening = np.where(by_edge > _HIGHEST_PRICE, np.inf, by_edge)
        response = self._respond(self.restricted, Prices(opening, _JOINING * by_edge))
        self._hoped = self._won_by(response)
        terms = Terms(
            weights=self.rules.weights[self.restricted],
            is_played=self._reach[self.restricted].given_hand > _FOLLOWED_REACH,
            margin=0.0,
            least_lead=_LEAST_RESTRICTED_GAIN * unit,
            least_gain=_SHARED_GAIN * by_edge,
            takes_all=False,
        )
        return wanted_moves(response, terms)

    def _change_within_room(self, wanted: list[Wanted], kept: list[np.ndarray]) -> None:
        """Where room runs out, the deepest of the new moves go, and the rarest of the old."""
        self.was_full = False
        while True:
            try:
                self._change(wanted, kept)
                return
            except TooLargeError:
                if not any(kept[p].any() or len(wanted[p].after) for p in (0, 1)):
                    raise
            self.was_full = True
            for p, (_, reach) in enumerate(self._reach):
                half = len(wanted[p].after) // 2
                wanted[p] = wanted[p]._replace(
                    moves=wanted[p].moves[:half], after=wanted[p].after[:half]
                )
                if kept[p].any():
                    kept[p] &= reach > np.quantile(reach[kept[p]], 0.05)

    def _change(self, wanted: Sequence[Wanted], kept: Sequence[np.ndarray]) -> None:
        shape = self.shape.first_child, self.shape.move
        changes, kept_nodes = [], np.zeros(len(self.shape.parent), dtype=bool)
        for p, own in enumerate(self.sequences):
            needed = kept[p].copy()
            mark_needed(own, needed, wanted[p].after, kept_nodes)
            changes.append(Changes(*shape, own, needed, wanted[p].moves, p == self._free))
        self._rebuild(changes, kept_nodes, replying=self._free)
        self.added = len(wanted[self.restricted].after)
        self.kept = int(np.count_nonzero(changes[self.restricted].kept))

    def _rebuild(self, changes: Sequence[Changes], kept_nodes: np.ndarray, replying: int) -> None:
        edges, hands = self.rules.edges, self.rules.graph.hand_count
        old = changes[0].first_child, changes[0].move
        new = np.concatenate([each.new for each in changes])
        new = new[np.argsort(new[:, 0], stable=True)]
        node_bytes = _NODE_BYTES + _NODE_AND_HAND_BYTES * max(hands)
        shape = regrown(edges, *old, kept_nodes, new, replying, self._most_bytes / node_bytes)
        room = (self._most_bytes - node_bytes * len(shape.parent)) / _SEQUENCE_BYTES
        first = sequences_on(shape, edges, 0, hands[0], changes[0], room)
        second = sequences_on(shape, edges, 1, hands[1], changes[1], room - len(first.hand))
        self.shape, self.sequences = shape, (first, second)
