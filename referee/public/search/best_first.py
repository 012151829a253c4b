"""Bounds on a best response to a policy that is too large to list, by best-first search.

The policy is asked only at some infosets. Its reach at the others counts as the responder's worst
ending for one bound, and as their best ending for the other. As in AO*, each pass follows the
response that could still be best, and asks where that response meets the most reach.

Values are the responder's gains, weighted by the policy's reach. A population is a policy with
a copy of each hand for each member, which is its average in the sequence form. Where heavy hands
block each other, so that floats would cancel, the values are fractions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from nashcheck.games.definition import CHANCE, TERMINAL
from nashcheck.games.public.game import PublicGame
from nashcheck.support.numbers import as_kind, float_above, float_below

from ...rounding import needs_fractions
from ...searching import WeightedPolicy
from ..payoffs import payoffs_of
from ..rules import rules_of
from .frontier import Frontier
from .nodes import FOUND, GUESS, MOST, ExpandedNodes, History
from .threshold import Threshold

# From a state, histories in it, and each row's history and hand, to a mix for each row.
# Once the search must stop, it answers only the first rows.
Ask = Callable[[int, Sequence[History], np.ndarray, np.ndarray], np.ndarray]

# A history is expanded once some hand matters this many times as much as the least that is asked.
_EXPANDING = 3.0
# A hand follows each move that promises at least this share of what its leading move does.
_LEAD = 0.8
# Tables are worked on in pieces of about this many numbers.
_PIECE = 1 << 19


class FoundPlay(NamedTuple):
    """Decisions of one state at which the found response meets the policy."""

    state: int
    histories: list[History]
    chances: np.ndarray  # at least the chance of each history
    mixes: np.ndarray  # the mover's, by move, history and hand


class _Arrival(NamedTuple):
    """Some nodes of one state, as a pass comes to them."""

    nodes: np.ndarray
    reach: np.ndarray  # the policy's, by node and hand
    responding: np.ndarray  # the weight of each of the responder's hands that could gain by coming

    def where(self, chosen: np.ndarray | slice) -> "_Arrival":
        return _Arrival(*(column[chosen] for column in self))


_ArrivalsByState = defaultdict[int, list[_Arrival]]


class ResponseSearch:
    """Searches for the best response to `player`; or, if both have `members`, for their value."""

    def __init__(
        self, game: PublicGame, player: int, members: Mapping[int, Sequence[WeightedPolicy[Ask]]]
    ) -> None:
        self.player, self.asked, self.bytes = player, 0, 0
        self._graph, self._payoff_range = game.graph, game.payoff_range
        self._members, self._responder = members, 1 - player
        self._chooses = self._responder not in members
        shares = [[each.weight for each in members[p]] if p in members else [1.0] for p in (0, 1)]
        self._copies = [len(each) for each in shares]
        rules = rules_of(game)
        exact = needs_fractions(rules.roundings * max(self._copies), game.size.sequences[player])
        self._exact, self._dealt = exact, rules.dealt if exact else float(rules.dealt)
        self._weights = [
            np.outer(as_kind(np.array(own), exact), weights).ravel()
            for own, weights in zip(shares, payoffs_of(game, exact).weights, strict=True)
        ]
        self._frontier = Frontier(game, player, self._copies, self._chooses, exact)
        self.rounding = self._frontier.rounding_error()
        self._expanded: dict[int, ExpandedNodes] = {}
        self._nodes_of(0).add([()])
        at_first = self._frontier.values(0, self._weights[player][None])
        self._root_values = at_first[0] @ self._weights[self._responder]
        # A pass *follows* one kind of value: it goes where that could most exceed the one found.
        followed = (GUESS, MOST) if self._chooses else (MOST,)
        level = self._frontier.spread(0) / 100
        self._thresholds = {kind: Threshold(level, exact) for kind in followed}
        self._idle_passes = 0

    @property
    def bounds(self) -> tuple[float, float]:
        """The first player's payoff lies between these."""
        found, _, most = self._frontier.sign * self._root_values
        low, high = sorted((mpq(found), mpq(most)))
        least, greatest = np.nextafter(self._payoff_range, [-np.inf, np.inf]).tolist()
        error = mpq(self.rounding)
        return float_below(max(low - error, least)), float_above(min(high + error, greatest))

    @property
    def complete(self) -> bool:
        return bool(self._root_values[MOST] - self._root_values[FOUND] <= self.rounding)

    def step(self, stopped: Callable[[], Any]) -> None:
        """One pass down the tree and back. Once `stopped`, it only brings values up to date."""
        followed = min(self._thresholds, key=lambda kind: self._thresholds[kind].effort)
        threshold, asked_before = self._thresholds[followed], self.asked
        arrivals, visited = self._at_the_root(), []
        for state, here in self._in_order(arrivals):
            if self.asked - asked_before >= threshold.most_to_ask or stopped():
                here = here._replace(responding=here.responding * 0)
            visited.append((state, here.nodes, here.reach))
            self._descend(state, here, followed, arrivals)
        while visited:
            self._back_up(*visited.pop())
        self._root_values = self._expanded[0].values[0] @ self._weights[self._responder]
        self._idle_passes = 0 if self.asked > asked_before else self._idle_passes + 1
        threshold.adapt(self.asked - asked_before, self._idle_passes)

    def found_play(self) -> Iterator[FoundPlay]:
        if not self._expanded[0].live_hands[0]:
            return
        arrivals = self._at_the_root()
        for state, (nodes, reach, responding) in self._in_order(arrivals):
            expanded, mover = self._expanded[state], self._graph.kind[state]
            successors = self._graph.successors(state).tolist()
            reaches = self._reach_by_move(state, nodes, reach)
            responses = [responding] * len(successors)
            if mover == self._responder:
                mixes = self._found_moves(state, nodes, reach, responding)
                responses = list(mixes * responding)
            elif mover == self.player:
                mixes = self._known_mixes(reach * expanded.unasked(nodes), reaches)
            if mover != CHANCE:
                histories = [expanded.histories[node] for node in nodes.tolist()]
                chances = reach.sum(axis=1) * responding.sum(axis=1) / self._dealt
                yield FoundPlay(state, histories, chances, mixes)
            for move, after in enumerate(successors):
                below = _Arrival(expanded.child[nodes, move], reaches[move], responses[move])
                if (met := (below.nodes >= 0) & below.responding.any(axis=1)).any():
                    arrivals[after].append(below.where(met))

    def _found_moves(
        self, state: int, nodes: np.ndarray, reach: np.ndarray, responding: np.ndarray
    ) -> np.ndarray:
        """By move, node and hand: whether the found response makes that move."""
        values = self._values_by_move(state, nodes, reach)[:, :, FOUND]
        best = values.argmax(axis=0)
        # Hands that never get here follow one that does, so that they add no history.
        followed = np.take_along_axis(best, responding.argmax(axis=1)[:, None], axis=1)
        return np.where(responding, best, followed) == np.arange(len(values))[:, None, None]

    def _known_mixes(self, unasked_reach: np.ndarray, reaches: np.ndarray) -> np.ndarray:
        """The population's mixes; all 0 for a hand with which some member was not asked."""
        played = self._frontier.merged(reaches)
        played *= self._frontier.merged(unasked_reach) == 0
        total = played.sum(axis=0)
        return (played / np.where(total, total, 1)).astype(float)

    def _at_the_root(self) -> _ArrivalsByState:
        reach, responding = self._weights[self.player], self._weights[self._responder]
        return defaultdict(list, {0: [_Arrival(np.array([0]), reach[None], responding[None])]})

    def _in_order(self, arrivals: _ArrivalsByState) -> Iterator[tuple[int, _Arrival]]:
        """State by state, in pieces. Meanwhile the caller adds the arrivals at later states."""
        for state in range(len(self._graph.kind)):
            if state not in arrivals or self._graph.kind[state] == TERMINAL:
                continue
            here = _Arrival(*map(np.concatenate, zip(*arrivals.pop(state), strict=True)))
            row_size = int(self._graph.move_count[state]) * max(map(len, self._weights))
            rows = max(1, _PIECE // row_size)
            for start in range(0, len(here.nodes), rows):
                yield state, here.where(slice(start, start + rows))

    def _descend(
        self, state: int, here: _Arrival, followed: int, arrivals: _ArrivalsByState
    ) -> None:
        """Asks where enough is at stake, and goes on to the children that are worth a visit."""
        mover, level = int(self._graph.kind[state]), self._thresholds[followed].level
        if mover in self._members:
            own, other = here.reach, here.responding
            if mover == self._responder:
                own, other = other, own
            at_stake = own * other.sum(axis=1, keepdims=True) * self._frontier.spread(state)
            self._ask(state, here.nodes, at_stake > level)
        responses = self._responding_by_move(state, here, followed)
        reaches = self._reach_by_move(state, here.nodes, here.reach)
        for move, after in enumerate(self._graph.successors(state).tolist()):
            if self._frontier.is_settled(after):
                continue
            children = self._expanded[state].child[here.nodes, move]
            responding = responses[move] * self._possible(self._responder, after)
            below = _Arrival(children, reaches[move], responding)
            wanted = self._worth_a_visit(after, below, followed)
            if (new := wanted & (children < 0)).any():
                children[new] = self._expand(state, here.nodes[new], move)
            if wanted.any():
                arrivals[after].append(below.where(wanted))

    def _worth_a_visit(self, state: int, here: _Arrival, followed: int) -> np.ndarray:
        """For each history. Its node is -1 if it has not been expanded."""
        nodes, reach, responding = here
        enough = _EXPANDING * self._thresholds[followed].level
        wanted = reach.max(axis=1) * responding.sum(axis=1) * self._frontier.spread(state) > enough
        if (inside := nodes >= 0).any():
            expanded, held = self._expanded[state], nodes[inside]
            unproved = expanded.values[held, followed] - expanded.values[held, FOUND]
            wanted[inside] &= (unproved * responding[inside]).sum(axis=1) > enough
            # New answers above have let more hands through since it was valued.
            wanted[inside] |= expanded.live_hands[held] != np.count_nonzero(reach[inside], axis=1)
        return wanted

    def _expand(self, state: int, nodes: np.ndarray, move: int) -> np.ndarray:
        """Adds the children of these nodes by a move, and gives their numbers."""
        expanded, label = self._expanded[state], self._graph.labels[state][move]
        below = self._nodes_of(int(self._graph.successors(state)[move]))
        self.bytes -= below.bytes
        children = below.add([(*expanded.histories[node], label) for node in nodes])
        self.bytes += below.bytes
        expanded.child[nodes, move] = children
        return children

    def _ask(self, state: int, nodes: np.ndarray, wanted: np.ndarray) -> None:
        expanded, mover = self._expanded[state], int(self._graph.kind[state])
        by_member = np.split(wanted & expanded.unasked(nodes), self._copies[mover], axis=1)
        self.bytes -= expanded.bytes
        for copy, member in enumerate(self._members[mover]):
            rows, hands = np.nonzero(by_member[copy])
            if len(rows):
                answers = member.ask(state, expanded.histories, nodes[rows], hands)
                first_hand, count = copy * self._graph.hand_count[mover], len(answers)
                expanded.record(nodes[rows[:count]], first_hand + hands[:count], answers)
                self.asked += count
        self.bytes += expanded.bytes

    def _reach_by_move(self, state: int, nodes: np.ndarray, reach: np.ndarray) -> Any:
        """The policy's reach after each move. Hands that were not asked go no further."""
        mover, successors = self._graph.kind[state], self._graph.successors(state).tolist()
        if mover == self.player:
            return self._expanded[state].mixes(nodes) * reach
        if mover == CHANCE:
            return [reach * self._possible(self.player, after) for after in successors]
        return [reach] * len(successors)

    def _responding_by_move(self, state: int, here: _Arrival, followed: int) -> Any:
        nodes, reach, responding = here
        expanded, mover = self._expanded[state], self._graph.kind[state]
        if mover == self._responder and self._chooses:
            return responding * self._promise(state, nodes, reach, followed)
        if mover == self._responder:
            return responding * expanded.mixes(nodes)
        if mover == self.player and self._chooses:
            # New answers may show that the responder should not have come here at all.
            responding = responding * (expanded.live_hands[nodes] > 0)[:, None]
        return [responding] * int(self._graph.move_count[state])

    def _promise(
        self, state: int, nodes: np.ndarray, reach: np.ndarray, followed: int
    ) -> np.ndarray:
        """By move, node and hand: the share of a move's unproved value that would be a gain."""
        values = self._values_by_move(state, nodes, reach)
        hoped, found = values[:, :, followed], values[:, :, FOUND]
        gain = np.maximum(hoped - found.max(axis=0), 0)
        leading = gain >= _LEAD * gain.max(axis=0)
        return np.divide(gain, hoped - found, out=np.zeros_like(gain), where=leading & (gain > 0))

    def _values_by_move(self, state: int, nodes: np.ndarray, reach: np.ndarray) -> np.ndarray:
        """At the responder's decisions: by move, node, kind of value and hand."""
        expanded, endings = self._expanded[state], self._frontier.endings(reach)
        children = expanded.child[nodes]
        shape = (children.shape[1], len(nodes), *expanded.values.shape[1:])
        values = np.empty(shape, expanded.values.dtype)
        for move, after in enumerate(self._graph.successors(state).tolist()):
            inside = children[:, move] >= 0
            if not inside.all():
                values[move] = self._frontier.values(after, reach, endings)
            if inside.any():
                values[move, inside] = self._expanded[after].values[children[inside, move]]
        return values

    def _back_up(self, state: int, nodes: np.ndarray, reach: np.ndarray) -> None:
        """Values these nodes anew, from their children."""
        expanded, mover = self._expanded[state], self._graph.kind[state]
        if mover != self._responder:
            values = self._sum_over_moves(state, nodes, reach)
        elif self._chooses:
            values = self._values_by_move(state, nodes, reach).max(axis=0)
        else:
            mixes = expanded.mixes(nodes)[:, :, None]
            values = (self._values_by_move(state, nodes, reach) * mixes).sum(axis=0)
            values += self._frontier.values(state, reach) * expanded.unasked(nodes)[:, None]
        expanded.values[nodes] = values
        expanded.live_hands[nodes] = np.count_nonzero(reach, axis=1)

    def _sum_over_moves(self, state: int, nodes: np.ndarray, reach: np.ndarray) -> np.ndarray:
        """The values where the policy or chance moves."""
        expanded = self._expanded[state]
        unasked = expanded.unasked(nodes) if self._graph.kind[state] == self.player else 0
        values = self._frontier.values(state, reach * unasked)
        reaches = self._reach_by_move(state, nodes, reach)
        for move, after in enumerate(self._graph.successors(state).tolist()):
            children = expanded.child[nodes, move]
            if (inside := children >= 0).any():
                values[inside] += self._expanded[after].values[children[inside]]
            if (outside := ~inside & reaches[move].any(axis=1)).any():
                values[outside] += self._frontier.values(after, reaches[move][outside])
        return values

    def _possible(self, player: int, state: int) -> np.ndarray:
        return np.tile(self._graph.possible(player, state), self._copies[player])

    def _nodes_of(self, state: int) -> ExpandedNodes:
        if state not in self._expanded:
            mover, moves = int(self._graph.kind[state]), int(self._graph.move_count[state])
            asked_hands = len(self._weights[mover]) if mover in self._members else 0
            valued_hands = len(self._weights[self._responder])
            self._expanded[state] = ExpandedNodes(moves, asked_hands, valued_hands, self._exact)
        return self._expanded[state]
