"""Takes a belief through one of the walker's moves, and on to the walker's next turn.

Walks count *losses*: by how much play falls short of the best payoff that was still possible.
A loss only grows along a line of play, so a walk can give up a move as soon as it has lost enough.
"""

import numpy as np

from .compiling import step
from .rules import Rules
from .symmetry import canonical_move, canonical_view, orbit_size
from .tree import UNLISTED, first_sequence, scattered
from .workspace import Full, Side, Workspace

NO_ENTRY = -1
# In place of a belief: the start of the game.
START = -1


@step
def follow(
    rules: Rules,
    other: Side,
    space: Workspace,
    belief: int,
    move: int,
    ceiling: float,
    leaf_step: int,
    leaf_weight: float,
) -> tuple[float, int]:
    """Returns the loss on the way, or stops short at a loss of `ceiling`.

    The entries that reach the walker's turn are left in the queue, whose length is returned too.
    With a `leaf_weight`, the endings on the way are written down as leaves of `leaf_step`.
    """
    player, loss, end = 1 - other.player, 0.0, 0
    payoffs, queue = rules.payoffs[player], space.queue
    at = NO_ENTRY if belief == START else space.beliefs[belief].head
    if belief == START:
        _, end = _arrive(rules, space, player, 0, 0, 1.0, 0, 0, leaf_step, leaf_weight)
    while at != NO_ENTRY:
        entry = space.entries[at]
        state, at = rules.states[entry.state], entry.next
        child = rules.child[state.first + move]
        hope, end = _arrive(
            rules, space, player, child, entry.branch, entry.reach, 0, end, leaf_step, leaf_weight
        )
        loss += entry.reach * (payoffs[state.hope[player]] - hope)
    head = 0
    while head < end and loss < ceiling:
        entry = queue[head]
        state, head = rules.states[entry.state], head + 1
        if state.kind == player:
            continue
        by_opponent = state.kind == other.player
        if by_opponent:
            first, last = _branches(other, space, entry.branch, state.seen)
        else:
            first, last = rules.first_outcome[state.seen], rules.first_outcome[state.seen + 1]
        for each in range(first, last):
            if by_opponent:
                branch, played = each, space.branches[each].played
                reach = entry.reach * space.branches[each].chance
            else:
                branch, played = entry.branch, each - first
                reach = entry.reach * rules.chances[each]
                if reach == 0:
                    continue
            child = rules.child[state.first + played]
            hope, end = _arrive(
                rules, space, player, child, branch, reach, head, end, leaf_step, leaf_weight
            )
            loss += reach * (payoffs[state.hope[player]] - hope)
    space.tally[0].work += end + 2
    return loss, end


@step
def _arrive(
    rules: Rules,
    space: Workspace,
    player: int,
    child: int,
    branch: int,
    reach: float,
    head: int,
    end: int,
    leaf_step: int,
    leaf_weight: float,
) -> tuple[float, int]:
    """Queues an entry, unless its payoff is settled. Returns its hope, and the queue's end."""
    if child < 0:
        hope, settled = ~child, True
    else:
        hopes = rules.states[child].hope
        hope, settled = hopes[player], hopes[0] == hopes[1]
    payoff = rules.payoffs[player, hope]
    if settled:
        if leaf_weight * payoff:
            _add_leaf(space, leaf_step, branch, leaf_weight * reach * payoff)
        return payoff, end
    if len(rules.chances):
        # Only chance leads to one state twice, as both players remember all that they did.
        slot = scattered(child, branch) & (len(space.merged) - 1)
        twin = space.merged[slot]
        if head <= twin < end:
            entry = space.queue[twin]
            if entry.state == child and entry.branch == branch:
                entry.reach += reach
                return payoff, end
        space.merged[slot] = end
    if end == len(space.queue):
        raise Full("queue")
    entry = space.queue[end]
    entry.reach, entry.state, entry.branch = reach, child, branch
    return payoff, end + 1


@step
def _add_leaf(space: Workspace, own_step: int, branch: int, payoff: float) -> None:
    tally = space.tally[0]
    if tally.leaves == len(space.leaves):
        raise Full("leaves")
    leaf = space.leaves[tally.leaves]
    leaf.payoff, leaf.step, leaf.branch = payoff, own_step, branch
    tally.leaves += 1


@step
def _branches(other: Side, space: Workspace, branch: int, view: int) -> tuple[int, int]:
    """The moves that the opponent makes with this view after that branch, as a range."""
    last = len(space.turns) - 1
    slot = scattered(branch, view) & last
    turn = space.turns[slot]
    while turn.end and (turn.branch != branch or turn.seen != view):
        slot = (slot + 1) & last
        turn = space.turns[slot]
    if not turn.end:
        turn.branch, turn.seen, turn.first = branch, view, space.tally[0].branches
        _add_branches(other, space, branch, view)
        turn.end = space.tally[0].branches
    return turn.first, turn.end


@step
def _add_branches(other: Side, space: Workspace, parent: int, view: int) -> None:
    views, tally, before = other.views, space.tally[0], space.branches[parent]
    least_view, symmetries = canonical_view(views, view, before.symmetries)
    first = first_sequence(other.listed, before.sequence, least_view)
    width = views.first_action[view + 1] - views.first_action[view]
    usual = -1
    if first == UNLISTED:
        # The usual move is one of the canonical view. Its orbit holds a move of this view too.
        column = 0
        while not symmetries >> column & 1:
            column += 1
        for move in range(width):
            if (
                views.move_image[views.first_action[view] + move, column]
                == (other.listed.usual[least_view])
            ):
                usual = canonical_move(views, view, move, symmetries)[0]
    for played in range(width):
        move, after = canonical_move(views, view, played, symmetries)
        share = 1.0 * (move == usual) if first == UNLISTED else other.shares[first + move]
        if share == 0:
            continue
        if tally.branches == len(space.branches):
            raise Full("branches")
        branch = space.branches[tally.branches]
        branch.chance, branch.symmetries = share / orbit_size(symmetries, after), after
        branch.played, branch.parent, branch.seen, branch.move = played, parent, least_view, move
        branch.sequence = UNLISTED if first == UNLISTED else first + move
        tally.branches += 1


@step
def gather(rules: Rules, space: Workspace, player: int, end: int) -> None:
    """Sorts the entries of the queue that are at the walker's turn into new beliefs, by view."""
    tally = space.tally[0]
    first, top, entries = tally.beliefs, tally.beliefs, tally.entries
    if entries + end > len(space.entries):
        raise Full("entries")
    if first + end > len(space.beliefs):
        raise Full("beliefs")
    for at in range(end - 1, -1, -1):
        arrived = space.queue[at]
        state = rules.states[arrived.state]
        if state.kind != player:
            continue
        number = space.belief_of[state.seen]
        if not (first <= number < top and space.beliefs[number].seen == state.seen):
            number, top = top, top + 1
            space.belief_of[state.seen] = number
            belief = space.beliefs[number]
            belief.key, belief.loss, belief.exact = tally.salt, 0.0, False
            belief.head, belief.seen = NO_ENTRY, state.seen
        belief, entry = space.beliefs[number], space.entries[entries]
        entry.reach, entry.state, entry.branch = arrived.reach, arrived.state, arrived.branch
        entry.next, belief.head, entries = belief.head, entries, entries + 1
        belief.key += _key(arrived.state, arrived.branch, arrived.reach)
    tally.beliefs, tally.entries = top, entries


@step
def _key(state: int, branch: int, reach: float) -> np.uint64:
    """A belief's key is the sum of these, so the order of its entries does not matter."""
    half = np.uint64(32)
    key = (np.uint64(state) << half | np.uint64(branch)) * np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ key >> half ^ np.float64(reach).view(np.uint64)) * np.uint64(0xD6E8FEB86659FD93)
    return key ^ key >> half
