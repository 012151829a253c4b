import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from awkward_games import AwkwardPublicGame
from known import exact_values, intervals
from processes import kill_when, start_nashcheck

from nashcheck.compare import compare
from nashcheck.games import Ending, Hands, PublicDecision, PublicGame, load_game
from nashcheck.referee import guarantee
from nashcheck.solvers import load_solution, solve
from nashcheck.solvers.grow.growth import Growth
from nashcheck.solvers.grow.progress import Progress
from nashcheck.solvers.grow.stepper import Grow
from nashcheck.solvers.interface import Problem


def grown(game, rounds, most_bytes=math.inf):
    """Yields the growth and its two snapshots after each round."""
    growth = Growth(game, most_bytes)
    with ThreadPoolExecutor(2) as pool:
        for _ in range(rounds):
            yield growth, growth.round(pool, lambda: False)


def nodes_of(growth):
    return sum(len(tree.shape.parent) for tree in growth.trees)


@pytest.mark.parametrize(
    ("game", "lp"),
    [
        ("kuhn", "highs"),
        ("leduc", "highs"),
        ("liars-dice:2v1,sides=3,rule=openspiel", "highs"),
        ("liars-dice:1v1,sides=5,rule=joker", "glop"),
        ("liars-dice:1v2,sides=2,rule=stairs", "cbc"),
    ],
)
def test_polishing_meets_the_whole_lp(game, lp):
    found = solve(game, f"grow:lp={lp}", gap=1e-7 if lp == "cbc" else 1e-9)
    assert (found.status, found.run.failed_claims) == ("solved", ())
    assert found.lower - 1e-12 <= solve(game, "glop").value <= found.upper + 1e-12


@pytest.mark.parametrize("game", ["2v2,sides=3,rule=joker", "1v3,sides=6,rule=normal"])
def test_the_bounds_meet_the_known_interval(game):
    found = solve(f"liars-dice:{game}", "grow:lp=none", gap=1e-3)
    lower, upper = intervals()[f"liars-dice:{game}"]
    assert (found.status, found.run.failed_claims) == ("solved", ())
    assert max(lower, found.lower) <= min(upper, found.upper)


@pytest.mark.slow
def test_every_known_value_of_liars_dice_is_within_the_bounds():
    for game, value in exact_values().items():
        if game.startswith("liars-dice"):
            found = solve(game, "grow", gap=1e-7)
            assert found.status == "solved", game
            assert found.lower <= value <= found.upper, game


@pytest.mark.parametrize("name", ["leduc", "liars-dice:3v2,sides=4,rule=joker-stairs"])
def test_the_kernels_best_response_is_the_referees(name):
    game = load_game(name)
    for _, snapshots in grown(game, 20):
        for snapshot in snapshots:
            sign = 1 if snapshot.player else -1
            measured = sign * guarantee(snapshot.strategy(game)) / game.payoff_scale
            assert snapshot.conceded == pytest.approx(measured, abs=1e-10)


class OneChoice(PublicGame):
    """A heavy hand that can never be dealt, and one decision or none."""

    clashes = ((0, 0),)

    def __init__(self, root, weight):
        self.root, self.hands = root, (Hands(["a", "b"], [weight, 1]), Hands(["x"], [1]))

    def public_node(self, state):
        if state == "choose":
            return PublicDecision(0, {"less": 1, "more": 2}, default="less")
        return Ending(((0, 1), (0,)), [[7], [state]])


@pytest.mark.parametrize("weight", [1, 10**17, 10**40])
@pytest.mark.parametrize(("root", "value"), [(0, 0), ("choose", 2)])
def test_a_game_with_hardly_a_move_is_solved(root, value, weight):
    found = solve(OneChoice(root, weight), "grow", time_limit=20)
    assert (found.status, found.run.failed_claims) == ("solved", ())
    assert found.value == pytest.approx(value, abs=1e-6)


def test_growth_goes_on_where_the_needed_moves_are_very_rare():
    # Both players are nearly always dealt the one card that they cannot both hold.
    game = AwkwardPublicGame(40)
    assert solve(game, "grow", gap=1e-6 * game.payoff_scale, time_limit=60).status == "solved"


@pytest.mark.slow
def test_strong_hands_do_not_fill_the_tree_with_low_bids():
    # A stair wins with almost any bid. Taking the lowest holds the gap at 0.017 for minutes.
    *_, (growth, _) = grown(load_game("liars-dice:1v2,sides=5,rule=stairs"), 120)
    assert growth.gap < 5e-3


def test_a_price_on_moves_keeps_the_trees_small():
    # With every move that a best response wants, they pass 70,000 nodes before a gap of 1e-2.
    growth = next(g for g, _ in grown(load_game("liars-dice:2v2,rule=joker"), 150) if g.gap < 1e-2)
    assert nodes_of(growth) < 12_000


@pytest.mark.slow
def test_the_price_does_not_overshoot():
    # If it fell by whole steps while new moves were still being learnt, the trees would be twice as
    # large here, and the gap five times as wide.
    *_, (growth, _) = grown(load_game("liars-dice:3v2,rule=joker"), 170)
    assert growth.gap < 4e-3
    assert nodes_of(growth) < 50_000


def test_the_price_waits_while_unanswered_bids_promise_much():
    # If it falls meanwhile, the trees grow to 31,000 nodes, and the gap is still 2e-3.
    *_, (growth, _) = grown(load_game("liars-dice:2v2,rule=wild-ones"), 120)
    assert growth.gap < 1.3e-3
    assert nodes_of(growth) < 16_000


def test_no_hand_stakes_all_on_an_answer_to_one_rare_hand():
    # If new choices start with no regret, the strategies concede 0.05 to 0.13 here.
    *_, (_, snapshots) = grown(load_game("liars-dice:2v3,rule=perudo"), 60)
    assert sum(each.conceded for each in snapshots) < 0.025


def test_a_line_of_many_new_moves_comes_in_whole():
    # If each part leaves while it waits for the others, the gap stays at 5e-3.
    *_, (growth, _) = grown(load_game("liars-dice:1v2,rule=bluff"), 150)
    assert growth.gap < 1e-3


@pytest.mark.slow
def test_five_wild_dice_each_do_not_stall():
    found = solve("liars-dice:5v5,rule=joker", "grow", gap=2.5e-2, iterations=4000)
    assert found.gap <= 2.5e-2


def test_a_budget_is_spent_exactly():
    assert solve("leduc", "grow", iterations=45).run.iterations == 45


def test_a_run_that_starts_from_strategies_keeps_their_bounds_and_soon_improves_them():
    game = load_game("liars-dice:2v2,sides=5,rule=perudo")
    *_, (growth, snapshots) = grown(game, 50)
    resumed, given = Growth(game, math.inf), [each.strategy(game) for each in snapshots]
    with ThreadPoolExecutor(2) as pool:
        conceded = [each.conceded for each in resumed.start_from(pool, given)]
        assert conceded == pytest.approx([each.conceded for each in snapshots], abs=1e-5)
        for _ in range(30):
            resumed.round(pool, lambda: False)
    assert resumed.gap < 0.8 * growth.gap


def test_starting_from_strategies_leaves_the_prices_as_high_as_they_were():
    # A match starts again in each step. Lower prices would let in dearer moves, and so on.
    game = load_game("liars-dice:2v2,rule=perudo")
    *_, (growth, snapshots) = grown(game, 60)
    resumed = Growth(game, math.inf)
    with ThreadPoolExecutor(2) as pool:
        resumed.start_from(pool, [each.strategy(game) for each in snapshots])
    assert min(resumed.prices) >= min(growth.prices)


def test_strategies_that_leave_no_room_are_not_started_from():
    game = load_game("liars-dice:2v2,sides=5,rule=perudo")
    *_, (_, snapshots) = grown(game, 30)
    resumed = Growth(game, 200_000)
    with ThreadPoolExecutor(2) as pool:
        resumed.start_from(pool, [each.strategy(game) for each in snapshots])
    assert nodes_of(resumed) == nodes_of(Growth(game, math.inf))


def test_trees_that_may_not_grow_are_pruned_and_still_improve():
    game = load_game("liars-dice:2v2,rule=joker")
    largest = max(tree.size for growth, _ in grown(game, 40) for tree in growth.trees)
    rounds = [(max(t.size for t in g.trees), g.gap) for g, _ in grown(game, 40, 3_000_000)]
    assert max(size for size, _ in rounds) < 0.7 * largest
    assert rounds[-1][1] < rounds[10][1] / 2


def test_scarce_room_goes_to_the_best_moves():
    # A price that goes on falling fills the trees with poor ones, and the gap stays near 2e-2.
    *_, (growth, _) = grown(load_game("liars-dice:2v2,rule=joker"), 80, 8_000_000)
    assert growth.gap < 1e-2


@pytest.mark.parametrize(
    ("gaps", "target", "doublings"),
    [
        ([8, 4, 2], 1, 1),
        ([9, 9, 1], 1 / 81, 2),
        ([1, 1, 1], 0.5, math.inf),
        ([4, 2, 1], 0, math.inf),
    ],
)
def test_progress_is_measured_over_the_last_doubling(gaps, target, doublings):
    progress = Progress()
    for iterations, gap in zip((100, 200, 400), gaps, strict=True):
        progress.note(iterations, gap)
    assert progress.doublings_to(target) == pytest.approx(doublings)


@pytest.mark.slow
def test_a_tight_memory_limit_does_not_end_the_run(cli):
    limits = ("--memory-limit", 500, "--time-limit", 40)
    run = cli("solve", "liars-dice:4v4,rule=joker", "-s", "grow", *limits, "--json").json
    assert run["reason"] == "time limit"
    assert run["peak_memory_mb"] <= 500
    assert run["gap"] < 1


def test_a_time_limit_leaves_a_strategy_for_every_infoset():
    found = solve("liars-dice:4v4,rule=joker", "grow", time_limit=1)
    assert (found.status, found.reason) == ("stopped", "time limit")
    assert -1.001 < found.lower <= found.value <= found.upper < 1.001
    for player, infoset in ((0, "1,2,2,6|"), (1, "6,6,6,6|1x2 1x3 1x4 7x5 8x2")):
        assert sum(found.policy(player, infoset).values()) == pytest.approx(1)


@pytest.mark.parametrize("budget", [None, 10**6])
def test_the_last_rounds_before_a_time_limit_take_new_moves_only_under_a_budget(budget):
    game = load_game("liars-dice:2v2,rule=perudo")
    problem = Problem(game, iterations=budget)
    with Grow(problem, game, None) as grow, problem.clock.phase("solve"):
        for _ in range(15):
            grow.advance(math.inf)
        problem.clock.limit = problem.clock.used
        grow.advance(math.inf)
    assert any(tree.added for tree in grow._growth.trees) == bool(budget)


def test_a_killed_run_resumes_from_its_checkpoint(cli, tmp_path):
    game, path = "liars-dice:2v2,sides=5,rule=joker", tmp_path / "run.solution"
    run = start_nashcheck("solve", game, "-s", "grow:lp=none", "--gap", 0, "--save", path)
    kill_when(run, lambda: path.exists() and load_solution(path).gap < 0.05)
    saved, checked = load_solution(path), cli("verify", path, "--json").json
    assert (checked["lower"], checked["upper"]) == pytest.approx((saved.lower, saved.upper))
    resumed = cli("solve", game, "-s", "grow", "--gap", saved.gap / 2, "--resume", path, "--json")
    assert resumed.code == 0
    assert saved.lower <= resumed.json["lower"] <= resumed.json["upper"] <= saved.upper


def test_cfr_cross_checks_the_grown_trees():
    (game,) = compare("liars-dice:2v1,sides=6,rule=stairs", ["grow", "cfr"], gap=0.05).games
    assert [(run.solver, run.status) for run in game.runs] == [
        ("grow", "solved"),
        ("cfr", "skipped"),
        ("cfr on grown trees", "solved"),
    ]
    assert game.verdict == "agree"


def test_a_tree_is_skipped():
    (game,) = compare("rps", "grow").games
    assert game.runs[0].status == "skipped"
    assert "public or state form" in game.runs[0].reason
