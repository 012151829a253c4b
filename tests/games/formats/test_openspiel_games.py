"""OpenSpiel's games, judged by OpenSpiel itself."""

import random
from fractions import Fraction as F

import pyspiel
import pytest
from open_spiel.python.policy import TabularPolicy
from open_spiel.python.rl_environment import Environment

from nashcheck import games
from nashcheck.compare import evaluate
from nashcheck.games import Chance, Decision, load_game
from nashcheck.solvers import load_solution, solve

SMALL = [
    "kuhn_poker",
    "matrix_rps",
    "goofspiel,num_cards=3,imp_info=true",
    "misere,game=kuhn_poker",
]
LARGE = ["leduc_poker", "liars_dice", "goofspiel,num_cards=4,imp_info=True"]


@pytest.mark.parametrize("name", SMALL + [pytest.param(n, marks=pytest.mark.slow) for n in LARGE])
def test_openspiel_measures_the_same_gap(name):
    tree = load_game(f"openspiel:{name}")
    solution = solve(tree, solver="cfr", gap=1e-2)
    game, table = pyspiel.load_game(tree.openspiel), {}
    pending = [(tree.start, game.new_initial_state())]
    while pending:
        position, state = pending.pop()
        node, actions = tree.node(position), state.legal_actions()
        if isinstance(node, Decision):
            assert node.infoset == state.information_state_string()
            mix = solution.policy(node.player, node.infoset).values()
            table[node.infoset] = list(zip(actions, mix, strict=True))
        children = range(*tree.first_child[position : position + 2])
        pending += zip(children, map(state.child, actions), strict=True)
    assert pyspiel.nash_conv(game, table) == pytest.approx(solution.gap, abs=1e-9)


def test_spellings_of_one_game():
    sources = [
        "openspiel:liars_dice,numdice=1,dice_sides=3",
        "openspiel:liars_dice(dice_sides=3)",
        pyspiel.load_game("liars_dice", {"dice_sides": 3}),
    ]
    assert len({load_game(source).fingerprint for source in sources}) == 1


def test_probabilities_become_fractions():
    root = load_game("openspiel:kuhn_poker").node(0)
    assert root == Chance([(F(1, 3), 1), (F(1, 3), 2), (F(1, 3), 3)])


def test_a_game_made_by_hand_is_not_taken_for_its_namesake():
    rows = [[3, 1], [0, 2]]
    columns = [[5 - payoff for payoff in row] for row in rows]
    tree = load_game(
        pyspiel.create_matrix_game("matrix_mp", "", ["a", "b"], ["c", "d"], rows, columns)
    )
    assert (tree.openspiel, tree.constant_sum) == (None, 5)
    assert solve(tree, solver="openspiel", gap=1e-3).value == pytest.approx(1.5, abs=1e-3)


@pytest.mark.slow_cases("goofspiel-")
@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("goofspiel,num_cards=4", games.ImperfectRecallError, "player 1 cannot tell"),
        ("goofspiel", games.ImperfectRecallError, "cannot tell"),
        ("kuhn_poker,players=3", games.PlayerCountError, "3 players"),
        ("matrix_pd", games.NotConstantSumError, "Cooperate > Cooperate"),
        ("connect_four", games.TooLargeError, "5,000,000.*--max-nodes"),
        ("kuhn_poker,infosets=tensors", games.InputError, "Did you mean 'tensor'"),
        ("pig", games.InputError, "no information states"),
        ("kuhn", games.InputError, "Did you mean 'kuhn_poker'"),
        ("liars_dice,dice=2", games.InputError, "unknown option"),
        ("liars_dice,numdice=two", games.InputError, "whole number"),
        ("liars_dice,bidding_rule=odd", games.InputError, "OpenSpiel says"),
        ("liars_dice,numdice=-1", games.InputError, "OpenSpiel says"),
        ("liars_dice(numdice=2", games.FormatError, "write"),
    ],
)
def test_refusals(name, error, message):
    with pytest.raises(error, match=message):
        load_game(f"openspiel:{name}")


TINY_HEX = "dark_hex(num_rows=2,num_cols=2)"


@pytest.mark.parametrize(
    "name",
    ["dark_hex_ir,board_size=2", pytest.param("dark_hex,num_rows=2", marks=pytest.mark.slow)],
)
def test_a_refusal_names_the_tensors_only_where_they_help(name):
    with pytest.raises(games.ImperfectRecallError, match=f"cannot tell.*{name},infosets=tensor$"):
        load_game(f"openspiel:{name}")
    with pytest.raises(games.ImperfectRecallError, match="cannot tell") as refusal:
        load_game("openspiel:liars_dice_ir,dice_sides=3")
    assert "infosets=tensor" not in str(refusal.value)


def test_infosets_by_tensor():
    names = (f"{TINY_HEX},infosets=tensor", "dark_hex(infosets=tensor,num_rows=2,num_cols=2)")
    game, again = (load_game(f"openspiel:{name}") for name in names)
    assert game.fingerprint == again.fingerprint
    tensors, pending = (set(), set()), [pyspiel.load_game(TINY_HEX).new_initial_state()]
    for state in pending:
        if not state.is_terminal():
            tensors[state.current_player()].add(tuple(state.information_state_tensor()))
            pending += map(state.child, state.legal_actions())
    assert game.size.infosets == tuple(map(len, tensors))
    assert game.size.infosets < load_game(f"openspiel:{TINY_HEX},infosets=string").size.infosets


def test_policies_of_openspiel_with_infosets_by_tensor(tmp_path):
    solve(f"openspiel:{TINY_HEX},infosets=tensor", "openspiel", gap=0.01).save(tmp_path / "a")
    solution = load_solution(tmp_path / "a")
    assert solution.status == "solved"
    policy = solution.to_openspiel()
    assert len(policy.state_lookup) == len(TabularPolicy(policy.game).state_lookup)
    assert evaluate(solution.game, policy).gap == pytest.approx(solution.gap)
    with pytest.raises(games.PolicyError, match="have one tensor"):
        evaluate(solution.game, policy.copy_with_noise(alpha=0.5, beta=1))


@pytest.mark.parametrize("name", ["goofspiel(num_cards=3,imp_info=True)", "matrix_rps"])
def test_a_simultaneous_game_has_the_tensors_of_rl_environment(name):
    given = set()

    def uniform(batch):
        given.update((batch.player, *row) for row in batch.tensors.tolist())
        return batch.legal / batch.legal.sum(axis=1, keepdims=True)

    evaluate(f"openspiel:{name}", uniform)
    environment, rng, seen = Environment(name), random.Random(0), set()
    for _ in range(1500):
        step = environment.reset()
        while not step.last():
            seen.update((p, *step.observations["info_state"][p]) for p in (0, 1))
            step = environment.step(list(map(rng.choice, step.observations["legal_actions"])))
    assert given == seen
