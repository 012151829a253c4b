import pytest
from random_games import RandomGame, random_policies
from sparse_strategies import sparse_strategy
from uniform import uniform_profile

from nashcheck.games import load_game
from nashcheck.games.forms import form_of
from nashcheck.games.tree.walk import walk
from nashcheck.referee import expected_payoff, guarantee
from nashcheck.referee.analysis.action_values import ActionValues


def check_against_the_referee(profile):
    """The losses add up to what a best response wins more, and that response wins it."""
    for player, sign in ((0, 1), (1, -1)):
        own, opposing = profile[player], profile[1 - player]
        adviser, most = ActionValues(opposing), guarantee(opposing)
        losses = adviser.losses(own, 10**6)
        assert sum(each.loss for each in losses) == pytest.approx(
            sign * (most - expected_payoff(profile)), abs=1e-9
        )
        for each in losses:
            played = sum(each.mix[move] * worth for move, worth in each.worths.items())
            shortfall = each.reach * (each.worths[each.better] - played)
            assert shortfall == pytest.approx(each.loss, abs=1e-12)
        pair = (adviser.best_response(), opposing)[::sign]
        assert expected_payoff(pair) == pytest.approx(most, abs=1e-9)


def test_kuhn_by_hand():
    first, second = uniform_profile(load_game("kuhn"))
    advice = ActionValues(second).at("K|check bet")
    assert advice.reach == pytest.approx(1 / 6)
    assert advice.worths == pytest.approx({"fold": -1, "call": 2})
    assert ActionValues(first).at("J|bet").worths == pytest.approx({"fold": -1, "call": -2})


@pytest.mark.parametrize("seed", range(12))
def test_random_trees(seed):
    definition = RandomGame(seed)
    game, policies = load_game(definition), random_policies(definition, seed)
    check_against_the_referee(
        tuple(form_of(game).strategy_from_mixes(p, policies[p]) for p in (0, 1))
    )


@pytest.mark.slow_cases("8v8")
@pytest.mark.parametrize(
    "name", ["kuhn", "leduc", "liars-dice:2v1,sides=2", "liars-dice:8v8,sides=2"]
)
def test_sparse_strategies(name):
    game = load_game(name)
    check_against_the_referee(tuple(sparse_strategy(game, p, seed=p) for p in (0, 1)))


@pytest.mark.slow_cases("leduc")
@pytest.mark.parametrize("name", ["kuhn", "leduc", "liars-dice:1v1,sides=3"])
@pytest.mark.parametrize("player", [0, 1])
def test_the_public_form_advises_as_the_tree_does(name, player):
    game = load_game(name)
    tree, sparse = walk(game, name), sparse_strategy(game, 1 - player, seed=3, lines=30)
    mixes = {infoset: sparse.mix(infoset) for infoset in tree.infosets[1 - player].names}
    public, flat = (
        ActionValues(sparse),
        ActionValues(form_of(tree).strategy_from_mixes(1 - player, mixes)),
    )
    for infoset in tree.infosets[player].names:
        assert public.at(infoset).reach == pytest.approx(flat.at(infoset).reach)
        assert public.at(infoset).worths == pytest.approx(flat.at(infoset).worths)
