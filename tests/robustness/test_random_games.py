"""No bound is ever false, and no backend fails, on random games that are hard on floats.

The truth is the exact proof. On small games that is checked in turn, against every pure strategy.
"""

import math
from fractions import Fraction

import pytest
from awkward_games import AwkwardGame, AwkwardPublicGame
from random_games import infosets_of, payoff, pure_policies

from nashcheck.games import Terminal, load_game
from nashcheck.referee import measure
from nashcheck.solvers import solve

# Each backend's target, as a share of the largest payoff.
TARGETS = {"glop": 1e-7, "cbc": 1e-7, "highs": 1e-7, "auto": 1e-7, "cfr": 1e-4, "openspiel": 1e-2}
MOST_PURE_STRATEGIES = 32

pytestmark = pytest.mark.filterwarnings("ignore:any strategy meets")


def batches(quick, total, size):
    starts = range(0, total, size)
    slow = [pytest.param(range(start, start + size), marks=pytest.mark.slow) for start in starts]
    return [range(total, total + quick), *slow]


class InFractions:
    def __init__(self, definition):
        self.start, self._node = definition.start, definition.node

    def node(self, state):
        node = self._node(state)
        return Terminal(Fraction(node.payoff)) if isinstance(node, Terminal) else node


def check_against_pure_strategies(definition, proof):
    infosets, game = infosets_of(definition), InFractions(definition)
    if max(math.prod(map(len, own.values())) for own in infosets) <= MOST_PURE_STRATEGIES:
        first, second = ({name: proof.policy(p, name) for name in infosets[p]} for p in (0, 1))
        assert min(payoff(game, (first, p)) for p in pure_policies(infosets[1])) == proof.exact
        assert max(payoff(game, (p, second)) for p in pure_policies(infosets[0])) == proof.exact


def faults(definition, targets):
    game = load_game(definition)
    proof = solve(game, gap=1e-6 * game.payoff_scale, exact=True, time_limit=60)
    assert proof.exact is not None, proof.reason
    check_against_pure_strategies(definition, proof)
    for backend, share in targets.items():
        found = solve(game, backend, gap=share * game.payoff_scale, time_limit=20)
        if found.status != "solved" or found.run.failed_claims:
            yield backend, found.reason, found.run.failed_claims
        # Rounding must not flatter the strategies themselves, nor any bound shown on the way.
        lower, upper = measure(found.strategies, exact=True).fractions
        if not found.lower <= lower <= proof.exact <= upper <= found.upper:
            yield backend, "a false bound"
        if not all(point.lower <= proof.exact <= point.upper for point in found.run.curve):
            yield backend, "a false bound on the way"


def faults_by_seed(kind, seeds, targets):
    found = {}
    for seed in seeds:
        try:
            found[seed] = list(faults(kind(seed), targets))
        except Exception as error:
            found[seed] = [repr(error)]
    return {seed: each for seed, each in found.items() if each}


@pytest.mark.parametrize("seeds", batches(quick=15, total=10_000, size=500), ids=str)
def test_trees(seeds):
    assert faults_by_seed(AwkwardGame, seeds, TARGETS) == {}


@pytest.mark.parametrize("seeds", batches(quick=4, total=500, size=100), ids=str)
def test_public_games(seeds):
    assert faults_by_seed(AwkwardPublicGame, seeds, TARGETS | {"grow": 1e-6}) == {}


def test_games_that_once_tripped_an_lp_solver():
    """HiGHS failed, Glop and CBC called a poor vertex optimal, and Glop cycled."""
    lps = {backend: TARGETS[backend] for backend in ("glop", "cbc", "highs")}
    assert faults_by_seed(AwkwardGame, [680, 1089, 1656, 3427], lps) == {}
    assert faults_by_seed(AwkwardPublicGame, [43], lps) == {}
