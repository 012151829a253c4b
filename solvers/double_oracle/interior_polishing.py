"""Polishing by the double oracle with an interior-point method, for large supports."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial

import numpy as np

from ..interface import Problem
from ..run.clock import Clock
from .centres import LEAST_REACH, Centres
from .pricing import BestResponse
from .support import Support

# Up to so many moves of single hands, the simplex is as fast, and needs no compiling.
_MOST_SIMPLEX_MOVES = 1500
# In a game with more histories than this, even a small support may have far to grow.
_MOST_SIMPLEX_HISTORIES = 20_000
# A Newton step takes time in proportion to the cube of the hands.
_MOST_HANDS = 128
# Below this gap, as a share of the largest payoff, rounding is all that is left.
_LEAST_GAP = 1e-11

# A path starts with so many gaps added to each chance, up to a limit. New moves upset the centre by
# far more than the gap, and from nearer it the steps are short. From farther, rounding adds up.
_GAPS_INSIDE, _MOST_INSIDE = 100, 0.01
# The barrier there, summed over all sequences, as a multiple of what was added.
_FIRST_BARRIER = 2000

# These are multiples of the gap. The proximal weight.
_PROXIMAL_WEIGHT = 0.03
# The reduced cost that a move needs to enter, and what its line may give up on the way there.
_LEAST_REDUCED_COST, _MARGIN = 3e-3, 1
# A move that is made less often than this is there only for the barrier's sake.
_BARRIER_REACH = 0.1

# A path ends when the barrier is this share of the weight.
_LAST_BARRIER = 1e-5
# A proximal weight that is too high falls by this factor.
_WEIGHT_FALL = 3
# The rounds end when so many of them have neither halved the gap nor grown the support so much.
_PATIENCE, _LEAST_GROWTH = 20, 1.25
_PLAYERS = (0, 1)


def suits_interior(centres: Centres) -> bool:
    game = centres.game
    if max(game.graph.hand_count) > _MOST_HANDS or centres.gap <= _LEAST_GAP * game.payoff_scale:
        return False
    if sum(game.graph.history_count) > _MOST_SIMPLEX_HISTORIES:
        return True
    support = Support.of_profile(centres.profile, LEAST_REACH)
    return sum(map(np.count_nonzero, support.chosen)) > _MOST_SIMPLEX_MOVES


def interior_rounds(
    problem: Problem, centres: Centres, budget: Clock, pool: Executor
) -> Iterator[None]:
    """Improves the centres, and yields after each round, while they make progress.

    Raises `GaveUp` when the budget is spent, and `TooLargeError` past the memory limit.
    """
    with problem.clock.phase("setup"), budget.phase("setup"):
        from ..interior.path import CentralPath, compile_kernels

        compile_kernels(pool)
    game, scale = centres.game, centres.game.payoff_scale
    support = Support.of_profile(centres.profile, min(LEAST_REACH, centres.gap / scale))

    def centre_of(player: int) -> np.ndarray:
        return support.reach(player, support.reach_of(centres.strategy(player)))

    def cleaned(player: int, reach: np.ndarray) -> np.ndarray:
        least = _BARRIER_REACH * centres.gap / scale
        return support.reach(player, np.where(reach > least, reach, 0))

    def response_to(player: int, reach: np.ndarray) -> BestResponse:
        return BestResponse(support, 1 - player, reach)

    responses = list(pool.map(response_to, _PLAYERS, pool.map(centre_of, _PLAYERS)))
    weight = np.inf
    earlier = deque([(np.inf, 0)], maxlen=_PATIENCE)  # gaps, and sizes of the support
    while (gap := centres.gap) > _LEAST_GAP * scale:
        earlier_gap, earlier_size = earlier[0]
        if gap > earlier_gap / 2 and len(support.tree) < _LEAST_GROWTH * earlier_size:
            return
        earlier.append((gap, len(support.tree)))
        weight = min(weight, _PROXIMAL_WEIGHT * gap)
        new = [each.gaining_moves(_LEAST_REDUCED_COST * gap, _MARGIN * gap) for each in responses]
        support = support.with_moves(*new)

        path = CentralPath(problem, support.tree, list(map(support.allowed, _PLAYERS)), pool)
        centre = list(pool.map(centre_of, _PLAYERS))
        inside = min(_GAPS_INSIDE * gap / scale, _MOST_INSIDE)
        start = list(pool.map(support.reach, _PLAYERS, [each + inside for each in centre]))
        barriers = _FIRST_BARRIER * inside * scale / path.choices, _LAST_BARRIER * weight
        ends = path.follow(centre, start, weight, barriers, budget)

        reaches = list(pool.map(cleaned, _PLAYERS, ends))
        responses = list(pool.map(response_to, _PLAYERS, reaches))
        # The centres change on this thread alone, as Ctrl-C may ask for them at any moment.
        for player in _PLAYERS:
            build = partial(support.strategy, game, player, reaches[player])
            centres.consider(player, build, responses[player].payoff)
        if centres.is_weight_too_high(sum(each.restricted_payoff for each in responses)):
            weight /= _WEIGHT_FALL
        yield
