"""No false bound, proof or verdict, and no crash, on games as users write them.

The truth is a best response, in fractions, on each game's plain twin. As a script this runs any
range of seeds, and prints each fault and how far it has come:

    PYTHONPATH=tests/helpers python tests/robustness/test_written_games.py 0 100000
"""

import sys
import warnings
from fractions import Fraction
from functools import cache, partial

import pytest
from written_games import WrittenPublicGame, WrittenTree, best_response

from nashcheck.compare.verdict import judge
from nashcheck.games import load_game
from nashcheck.solvers import solve

# Each backend's target, as a share of the largest payoff. A seed takes its turn at these.
TURNS = [
    *[("glop", 1e-7), ("highs", 1e-7), ("cfr", 1e-2)] * 6,
    *[("exact", 1e-6)] * 2,
    *[("cbc", 1e-6), ("openspiel", 0.1), ("grow", 1e-2)],
]
LARGE_EVERY = 2003
LIMITS = {"time_limit": 60, "memory_limit": 3000}


def game_of(seed):
    shape = "small" if seed % LARGE_EVERY != LARGE_EVERY - 1 else "wide"
    if seed % 2:
        return WrittenPublicGame(seed, shape)
    return WrittenTree(seed, "long" if shape == "wide" and seed % 3 == 0 else shape)


def faults(definition, backend, share):
    game = load_game(definition)
    if backend == "grow" and not isinstance(definition, WrittenPublicGame):
        backend = "auto"
    exact = backend == "exact"
    gap = share * game.payoff_scale
    found = solve(game, "auto" if exact else backend, gap=gap, exact=exact, **LIMITS)
    policies = [cache(partial(found.policy, player)) for player in (0, 1)]
    lower, upper = (best_response(definition.twin, 1 - p, policies[p]) for p in (0, 1))
    if not found.lower <= lower <= upper <= found.upper:
        yield f"false bounds [{found.lower}, {found.upper}] for [{float(lower)}, {float(upper)}]"
    if found.exact is not None and not lower == found.exact == upper:
        yield f"a false proof of {found.exact}"
    if not all(point.lower <= upper and lower <= point.upper for point in found.run.curve):
        yield "a false bound on the way"
    if found.status == "solved" and upper - lower > Fraction(gap):
        yield "solved, but short of the target"
    if (judgement := judge([found.run, found.run])).verdict == "disagree":
        yield f"{judgement.verdict}: {judgement.sentence}"
    if found.status != "solved" or (exact and found.exact is None):
        yield f"{found.status}: {found.reason}"


def faults_of(seed, definition=None, turn=None):
    backend, share = turn or TURNS[seed % len(TURNS)]
    if backend == "openspiel" and not turn and seed % LARGE_EVERY == LARGE_EVERY - 1:
        backend = "highs"  # OpenSpiel holds no long line, and takes minutes on a wide node.
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(50_000)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "any strategy meets")
            definition = definition or game_of(seed)
            return [f"{seed}, {backend}: {fault}" for fault in faults(definition, backend, share)]
    except Exception as error:
        return [f"{seed}, {backend}: {error!r}"]
    finally:
        sys.setrecursionlimit(limit)


@pytest.mark.parametrize(
    "seeds", [range(50), pytest.param(range(50, 10_000), marks=pytest.mark.slow)], ids=str
)
def test_small_games(seeds):
    assert [fault for seed in seeds for fault in faults_of(seed)] == []


def test_a_hand_that_meets_only_rare_hands_is_valued_rightly():
    # One deal in 1e40 is possible, so grow's values for the other hands pass 1e39.
    assert faults_of(6531, turn=("grow", 1e-2)) == []


@pytest.mark.slow
@pytest.mark.parametrize("turn", dict.fromkeys(TURNS), ids=str)
@pytest.mark.parametrize("kind", [WrittenTree, WrittenPublicGame])
def test_a_node_of_ten_thousand_moves(kind, turn):
    assert faults_of(0, kind(0, "wide"), turn) == []


def test_the_twin_catches_a_game_that_was_misread():
    definition = WrittenTree(4)
    definition.twin = [(1, definition.twin), (1, 1)]
    assert "false bounds" in faults_of(0, definition)[0]


if __name__ == "__main__":
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        for fault in faults_of(seed):
            print(fault, flush=True)
        if seed % 1000 == 999:
            print(f"done up to {seed}", flush=True)
