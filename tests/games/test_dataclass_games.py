"""A game may be a dataclass: one that has no hash, or one that equals another game."""

import gc
from dataclasses import dataclass, field

import pytest

from nashcheck.compare import evaluate
from nashcheck.games import Fold, Hands, PublicDecision, PublicGame, load_game


class Choice(PublicGame):
    root = 0
    hands = (Hands(["a", "b"], [1, 1]),) * 2

    def public_node(self, state):
        return Fold(self.stake * state) if state else PublicDecision(0, {"x": 1, "y": 2}, "x")


@dataclass
class Unhashable(Choice):
    stake: int


@dataclass(unsafe_hash=True)
class AllEqual(Choice):
    stake: int = field(compare=False)


@pytest.mark.parametrize("kind", [Unhashable, AllEqual])
@pytest.mark.parametrize("policy", [lambda batch: batch.legal / 2, {"a|": {"x": 0.5, "y": 0.5}}])
def test_each_is_judged_by_its_own_rules(kind, policy):
    games = [load_game(kind(stake)) for stake in (1, 10)]
    assert [evaluate(game, policy).value for game in games] == pytest.approx([1.5, 15])
    del games[0]
    gc.collect()
    assert evaluate(games[0], policy).upper == pytest.approx(20)
