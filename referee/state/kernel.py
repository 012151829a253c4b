"""The search for a belief's least loss, compiled. It keeps its own stack, so that it can pause.

Whatever it returns is a lower bound on the least loss, and is that loss if it is under the budget.
Only sums and products of numbers that are not negative go into it, and it is 0 only if the loss
truly is. docs/theory.md counts its roundings.
"""

from typing import Any

import numpy as np

from nashcheck.games.definition import CHANCE
from nashcheck.support.jit import step, walk

SETTLED = 3
DONE, PAUSED, QUEUE_FULL, STACK_FULL = range(4)
# An entry takes in only so many others, which bounds the roundings of its reach.
MOST_MERGES = 64
# A belief has the loss of a remembered one if each share of its mass is this close, relatively.
SAME_SHARE = 2.0**-49
MOST_REMEMBERED = 32
_LEAST_REMEMBERED_MASS = 1e-150
_LEAST_LOSS = 1e-300
_FORGOTTEN = 0

ENTRY = np.dtype([("state", "i4"), ("memory", "i4"), ("reach", "f8")])
QUEUED = np.dtype([*ENTRY.descr, ("tag", "i4"), ("merges", "i4")])
# Its entries lie on the stack from `start` up to `end`, and `seen` is its view.
BELIEF = np.dtype([("start", "i4"), ("end", "i4"), ("seen", "i4"), ("key", "u4"), ("mass", "f8")])
FRAME = np.dtype(
    [
        ("limit", "f8"),  # a move must lose less than this to matter
        ("least", "f8"),  # no move tried so far loses less
        ("loss", "f8"),  # of the move being tried, so far
        ("error", "f8"),  # what rounding took from `loss`
        ("belief", "i4"),
        ("tried", "i4"),  # how many moves were begun
        ("liked", "i4"),  # the move to begin with
        ("move", "i4"),
        ("best", "i4"),  # the best move, if any was under the budget; else -1
        # The beliefs after the move start at these two tops; `next` up to `last` are still to do.
        ("first", "i4"),
        ("top", "i4"),
        ("next", "i4"),
        ("last", "i4"),
        ("trying", "i4"),
    ]
)
# The entries of a remembered belief hold shares of its mass, and `loss` is such a share too.
MEMO = np.dtype([("key", "u4"), ("size", "i2"), ("best", "i2"), ("start", "i8"), ("loss", "f8")])


@walk
def fill_tags(
    kind: Any, first_child: Any, child: Any, order: Any, top: int, tags: Any, height: Any
) -> bool:
    """Fills the arrays of `Hopes`. False if a state does not come before all that it leads to."""
    for place in range(len(order) - 1, -1, -1):
        state, first, second, below = order[place], 0, 0, 0
        for move in range(first_child[state], first_child[state + 1]):
            after = child[move]
            if after < 0:
                first, second = max(first, ~after), max(second, top - ~after)
            elif height[after] == 0:
                return False
            else:
                first, second = max(first, tags[0, after] >> 2), max(second, tags[1, after] >> 2)
                below = max(below, height[after])
        mover = SETTLED if first + second == top else kind[state]
        tags[0, state], tags[1, state] = 4 * first + np.int32(mover), 4 * second + np.int32(mover)
        height[state] = below + 1
    return height[0] > 0


@step
def _plus(total: float, error: float, term: float) -> tuple[float, float]:
    """A sum, and what rounding has taken from it, so that a long sum is rounded only once."""
    rough = total + term
    part = rough - total
    error += (total - (rough - part)) + (term - part)  # Knuth's two-sum
    total = rough + error
    return total, error - (total - rough)


@step
def _enter(
    game: Any, space: Any, queued: int, head: int, after: int, memory: int, reach: float, hope: int
) -> tuple[int, float]:
    """Queues the state after a move. Returns the queue's length, and the loss of hope."""
    if after < 0:
        tag = 4 * (~after if game.responder == 0 else len(game.gains) - 1 - ~after) + SETTLED
    else:
        tag = game.tags[after]
    loss = 0.0
    if tag >> 2 != hope:
        loss = max(reach * (game.gains[hope] - game.gains[tag >> 2]), _LEAST_LOSS)
    if tag & 3 == SETTLED:
        return queued, loss
    slot = (after * 0x9E3779B1 + memory * 0x85EBCA6B) >> 12 & (len(space.slots) - 1)
    place = space.slots[slot]
    if place < queued:
        same = space.queue[place]
        waits = place >= head or tag & 3 == game.responder
        if same.state == after and same.memory == memory and waits and same.merges < MOST_MERGES:
            same.reach += reach
            same.merges += 1
            return queued, loss
    space.slots[slot], new = queued, space.queue[queued]
    new.state, new.memory, new.reach, new.tag, new.merges = after, memory, reach, tag, 0
    return queued + 1, loss


@step
def _row(opponent: Any, memory: int, view: int) -> int:
    if memory != _FORGOTTEN:
        low, high = opponent.first_listed[memory], opponent.first_listed[memory + 1]
        while high - low > 1:
            middle = (low + high) >> 1
            if opponent.listed_view[middle] <= view:
                low = middle
            else:
                high = middle
        if low < high and opponent.listed_view[low] == view:
            return low
    return opponent.view_row[view]


@step
def _play(
    game: Any, opponent: Any, space: Any, belief: Any, move: int, limit: float
) -> tuple[int, float]:
    """Makes the move, and lets the opponent and chance go on until it is the responder's turn.

    Returns the queue's length, or -1 if it is full, and the loss. It stops once that is `limit`.
    A `move` of -1 makes none, for the start of a game.
    """
    queued, total, error, last_free = 0, 0.0, 0.0, len(space.queue) - game.widest
    if belief.end - belief.start > last_free:
        return -1, total
    for place in range(belief.start, belief.end):
        entry = space.stack[place]
        after = entry.state if move < 0 else game.child[game.first_child[entry.state] + move]
        hope = game.tags[entry.state] >> 2
        queued, loss = _enter(game, space, queued, 0, after, entry.memory, entry.reach, hope)
        if loss > 0:
            total, error = _plus(total, error, loss)
    head = 0
    while head < queued and total < limit:
        waiting = space.queue[head]
        head += 1
        mover, hope, state = waiting.tag & 3, waiting.tag >> 2, waiting.state
        if mover == game.responder:
            continue
        if queued > last_free:
            return -1, total
        view, first = game.view_of[state], game.first_child[state]
        row = -1 if mover == CHANCE else _row(opponent, waiting.memory, view)
        start, end = 0, 1
        if mover == CHANCE:
            start, end = game.first_outcome[view], game.first_outcome[view + 1]
        elif row >= 0:
            start, end = opponent.first_move[row], opponent.first_move[row + 1]
        elif game.partial:
            continue  # what is not known goes the responder's way, and loses no hope
        for option in range(start, end):
            made, memory, chance = 0, _FORGOTTEN, 1.0
            if mover == CHANCE:
                made, memory, chance = game.outcome[option], waiting.memory, game.chance[option]
            elif row >= 0:
                made, memory = opponent.move[option], opponent.memory_after[option]
                chance = opponent.chance[option]
            after, reach = game.child[first + made], waiting.reach * chance
            queued, loss = _enter(game, space, queued, head, after, memory, reach, hope)
            if loss > 0:
                total, error = _plus(total, error, loss)
    return queued, total


@step
def _split(game: Any, space: Any, queued: int, first: int, top: int) -> int:
    """Stacks the queued states of the responder from `top`, as a belief for each view.

    Those start at `first`. Returns where they end.
    """
    last = first
    for place in range(queued):
        waiting = space.queue[place]
        if waiting.tag & 3 == game.responder:
            view = game.view_of[waiting.state]
            number = space.belief_of_view[view]
            if not (first <= number < last and space.beliefs[number].seen == view):
                number = space.belief_of_view[view] = last
                new = space.beliefs[number]
                new.seen, new.end, new.mass = view, 0, 0.0
                last += 1
            space.beliefs[number].end += 1
            waiting.merges = number
    for number in range(first, last):
        belief = space.beliefs[number]
        belief.start, belief.end, top = top, top, top + belief.end
    for place in range(queued):
        waiting = space.queue[place]
        if waiting.tag & 3 == game.responder:
            belief = space.beliefs[waiting.merges]
            entry = space.stack[belief.end]
            entry.state, entry.memory, entry.reach = waiting.state, waiting.memory, waiting.reach
            belief.end += 1
            belief.mass += waiting.reach
    return last


@step
def _can_be_remembered(belief: Any) -> bool:
    return belief.end - belief.start <= MOST_REMEMBERED and belief.mass > _LEAST_REMEMBERED_MASS


@step
def _recall(space: Any, belief: Any) -> int:
    """The place in the memo of a belief that is this one but for its mass, or -1."""
    if not _can_be_remembered(belief):
        return -1
    key, scale = 0, 1 / belief.mass
    for place in range(belief.start, belief.end):
        entry = space.stack[place]
        share = np.int64(entry.reach * scale * 1234567.891)
        key = (key + entry.state + (entry.memory << 24) + (share << 40)) * 0x1E3779B97F4A7C15
        key ^= key >> 29
    belief.key = key & 0xFFFFFFFF
    slot, size = belief.key & (len(space.memo) - 1), belief.end - belief.start
    memo, ring = space.memo[slot], len(space.remembered)
    if memo.key != belief.key or memo.size != size or space.counts[0] - memo.start > ring:
        return -1
    for place in range(size):
        entry = space.stack[belief.start + place]
        known = space.remembered[(memo.start + place) & (ring - 1)]
        if known.state != entry.state or known.memory != entry.memory:
            return -1
        if abs(known.reach - entry.reach * scale) > SAME_SHARE * known.reach:
            return -1
    return slot


@step
def _remember(space: Any, belief: Any, loss: float, best: int) -> None:
    if not _can_be_remembered(belief) or best >= 2**15:
        return
    memo, scale = space.memo[belief.key & (len(space.memo) - 1)], 1 / belief.mass
    memo.key, memo.size, memo.start = belief.key, belief.end - belief.start, space.counts[0]
    memo.best, memo.loss = best, _scaled(loss, scale)
    for place in range(belief.start, belief.end):
        entry = space.stack[place]
        known = space.remembered[space.counts[0] & (len(space.remembered) - 1)]
        known.state, known.memory, known.reach = entry.state, entry.memory, entry.reach * scale
        space.counts[0] += 1


@step
def _scaled(loss: float, factor: float) -> float:
    return max(loss * factor, _LEAST_LOSS) if loss > 0 else 0.0


@walk
def search(game: Any, opponent: Any, space: Any, level: int, work: int) -> tuple[int, int]:
    """Goes on with the frames up to `level`, for about so much work. Returns why it stopped, and
    the level from which to go on.

    Frame 0 tries only its one `move`, and so its `least` is the loss of that move.
    """
    while True:
        frame = space.frames[level]
        belief = space.beliefs[frame.belief]
        if frame.trying:
            loss = frame.loss
            if loss < frame.limit and frame.next < frame.last:
                following = space.beliefs[frame.next]
                frame.next += 1
                slot = _recall(space, following)
                if slot >= 0:
                    known = _scaled(space.memo[slot].loss, following.mass)
                    if space.memo[slot].best >= 0 or loss + known >= frame.limit:
                        frame.loss, frame.error = _plus(frame.loss, frame.error, known)
                        if level == 0:
                            space.answers[frame.next - 1] = space.memo[slot].best
                        if space.memo[slot].best < 0:
                            frame.loss, frame.error = max(loss + known, frame.limit), 0.0
                        continue
                level += 1
                below = space.frames[level]
                below.belief, below.limit, below.least = frame.next - 1, frame.limit - loss, np.inf
                below.tried, below.trying, below.best = 0, 0, -1
                below.first, below.top = frame.last, space.beliefs[frame.last - 1].end
                below.liked = space.liked[following.seen]
                continue
            frame.trying, frame.least = 0, min(frame.least, loss)
            if loss < frame.limit:
                frame.best, frame.limit = frame.move, loss
        state = space.stack[belief.start].state
        moves = 1 if level == 0 else game.first_child[state + 1] - game.first_child[state]
        if frame.tried < moves and frame.limit > 0:
            if work < 0:
                return PAUSED, level
            if level > 0:
                frame.move = frame.tried - (frame.tried <= frame.liked)
                if frame.tried == 0:
                    frame.move = frame.liked
            queued, loss = _play(game, opponent, space, belief, frame.move, frame.limit)
            if queued < 0:
                return QUEUE_FULL, level
            if frame.top + queued > len(space.stack):
                return STACK_FULL, level
            work -= queued + 10
            frame.tried += 1
            frame.trying, frame.loss, frame.error = 1, loss, 0.0
            frame.next = frame.last = frame.first
            if loss < frame.limit:
                frame.last = _split(game, space, queued, frame.first, frame.top)
            continue
        if level == 0:
            return DONE, 0
        if frame.best >= 0:
            space.liked[belief.seen] = frame.best
        _remember(space, belief, frame.least, frame.best)
        level -= 1
        above = space.frames[level]
        above.loss, above.error = _plus(above.loss, above.error, frame.least)
        if frame.best < 0:  # Rounding must not hide that the budget is spent.
            above.loss, above.error = max(above.loss, above.limit), 0.0
        if level == 0:
            space.answers[frame.belief] = frame.best
