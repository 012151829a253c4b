"""Better replies to mistakes, for sparse strategies of public games too large for an LP.

1. Where a mistake is likely to leave the hero with nothing but a poor default move, add all moves.
2. Run CFR against the trembling opponent, changing only what follows a mistake.
3. After each move of the opponent, blend in as much of the result as is safe: no hand may gain
   more there than it has given away by coming (the idea of reach subgame solving, by Brown and
   Sandholm). So the guarantee holds however roughly CFR has converged.
"""

import numpy as np

from nashcheck.games.analysis.restricted import (
    RestrictedGame,
    one_sided_tree,
    restricted_game,
    trembling_values,
)
from nashcheck.games.definition import CHANCE
from nashcheck.games.sequence_form import PublicSequenceForm, Treeplex
from nashcheck.games.strategy import Strategy
from nashcheck.games.support.arrays import offsets

from ..interface import GaveUp
from ..run.clock import Clock
from ..run.record import TIME_LIMIT
from .trembling import TREMBLE, trembling

# Pairs of a hand and a history that step 1 may add.
_ADDED_CELLS = 300_000
# CFR visits about this many sequences in all, in a number of iterations within these limits.
_CFR_WORK, _FEWEST_ITERATIONS, _MOST_ITERATIONS = 20_000_000, 20, 200
# A move is a mistake if the opposing strategy makes it less often than this.
_RARE = 1e-3
# CFR's average keeps traces of its first iterations.
_TRACE = 0.02
_TINY = 1e-100
_BLENDS = (1.0, 0.9, 0.7, 0.4, 0.15)
_MOST_LEVELS = 5


def widened(strategy: Strategy, opposing: Strategy) -> RestrictedGame:
    """What the strategy reaches, with all its moves at the histories where they may gain most."""
    view = restricted_game(strategy)
    hero, tree = view.hero, view.public.tree
    own = view.own.plan(view.behaviour(strategy))
    other = view.other.plan(trembling(view.other, view.behaviour(opposing)))
    chance = _chance(view) * _mass(view, hero, own) * _mass(view, 1 - hero, other)
    best = max(view.sign * payoff for payoff in strategy.game.payoff_range)
    room = chance[view.endings] * best - view.ending_payoffs((other, own) if hero else (own, other))
    return with_all_moves(view, tree.parent[view.endings], room)


def with_all_moves(view: RestrictedGame, nodes: np.ndarray, room: np.ndarray) -> RestrictedGame:
    """Gives the hero all moves at those of `nodes` that have the most `room` for what they cost."""
    form, hero = view.public, view.hero
    tree, graph = form.tree, form.game.graph
    narrow = (tree.kind[nodes] == hero) & (
        tree.child_count[nodes] < graph.move_count[tree.state[nodes]]
    )
    nodes, room = nodes[narrow], room[narrow]
    # Each new move leads to the opponent's replies, and each of those to a default move.
    replies = np.concatenate(([0], np.cumsum(1 + 2 * graph.move_count[graph.target])))
    cost = np.diff(replies[graph.first_edge])[tree.state[nodes]] * max(graph.hand_count)
    order = np.argsort(-room / cost, kind="stable")
    opened = np.zeros(len(tree), dtype=bool)
    opened[nodes[order[(np.cumsum(cost[order]) <= _ADDED_CELLS) & (room[order] > 0)]]] = True
    return RestrictedGame(
        PublicSequenceForm(form.game, one_sided_tree(tree, hero, opened=opened)), hero
    )


def grafted_plan(
    view: RestrictedGame, plan: np.ndarray, opponent: np.ndarray, slack: float, clock: Clock
) -> np.ndarray:
    """`plan`, improved after mistakes. Its guarantee falls by at most `slack`."""
    tree, node_of = view.public.tree, nodes_of_sequences(view)
    free = _after_mistake(view, opponent)[node_of]
    candidate, weights = _cfr(view, view.own.behaviour(plan), free, opponent, clock)
    levels = [each for each in tree.levels if (tree.kind[tree.parent[each]] == 1 - view.hero).any()]
    for level in levels[:_MOST_LEVELS]:
        _check(clock)
        behaviour = np.where(node_of >= level.stop, candidate, view.own.behaviour(plan))
        changed = view.own.plan(behaviour)
        blend = _safe_blends(view, level, plan, changed, weights, slack / _MOST_LEVELS)
        plan = plan + blend[node_of] * (changed - plan)
    return plan


def nodes_of_sequences(view: RestrictedGame) -> np.ndarray:
    """The node that each of the hero's sequences leads to."""
    moves = view.public.tree.moves_of(view.hero)
    nodes = np.zeros(view.own.sequence_count, dtype=np.int64)
    nodes[view.public.sequences_after(view.hero, moves)] = moves[:, None]
    nodes[0] = 0
    return nodes


def _check(clock: Clock) -> None:
    if clock.left == 0:
        raise GaveUp(TIME_LIMIT)


def _mass(view: RestrictedGame, player: int, plan: np.ndarray) -> np.ndarray:
    """The chance that the player's own moves lead to each node, over all their hands."""
    tree = view.public.tree
    moves, mass = tree.moves_of(player), np.ones(len(tree))
    held = plan[view.public.sequences_after(player, moves)]
    mass[moves] = held * tree.graph.possible(player, tree.state[moves]) @ tree.graph.weights[player]
    for level in tree.levels:
        above = tree.parent[level]
        mass[level] = np.where(tree.kind[above] == player, mass[level], mass[above])
    return mass


def _chance(view: RestrictedGame) -> np.ndarray:
    """Each node's share of public chance, as if all outcomes were equally likely."""
    tree = view.public.tree
    share = np.ones(len(tree))
    for level in tree.levels:
        above = tree.parent[level]
        share[level] = share[above] / np.where(
            tree.kind[above] == CHANCE, tree.child_count[above], 1
        )
    return share


def _after_mistake(view: RestrictedGame, opponent: np.ndarray) -> np.ndarray:
    tree = view.public.tree
    mass = _mass(view, 1 - view.hero, view.other.plan(opponent))
    after = np.zeros(len(tree), dtype=bool)
    for level in tree.levels:
        after[level] = after[tree.parent[level]] | (mass[level] < _RARE * mass[tree.parent[level]])
    return after


def _cfr(
    view: RestrictedGame, start: np.ndarray, free: np.ndarray, opponent: np.ndarray, clock: Clock
) -> tuple[np.ndarray, np.ndarray]:
    """CFR+ on the `free` sequences: the hero's average behaviour, and the opponent's plan."""
    own, other, behaviour = view.own, view.other, start
    # Where no regret ever arises, the players keep to what they started with.
    regrets = _TINY * start, _TINY * opponent
    sums = np.zeros(own.sequence_count), np.zeros(other.sequence_count)
    iterations = _CFR_WORK // sum(view.form.shape)
    for iteration in range(min(max(iterations, _FEWEST_ITERATIONS), _MOST_ITERATIONS)):
        _check(clock)
        played = trembling(other, opponent)
        opposing_plan = other.plan(played)
        _add_regrets(own, regrets[0], view.gains(view.hero, opposing_plan), behaviour, behaviour)
        behaviour = np.where(free, own.behaviour(regrets[0]), start)
        plan = own.plan(behaviour)
        _add_regrets(other, regrets[1], -view.gains(1 - view.hero, plan), played, opponent)
        opponent = other.behaviour(regrets[1])
        for total, term in zip(sums, (plan, opposing_plan), strict=True):
            total += (iteration + 1) ** 2 * term
    average = own.behaviour(sums[0])
    largest = np.repeat(np.maximum.reduceat(average[1:], offsets(own.widths)[:-1]), own.widths)
    average[1:][free[1:] & (average[1:] < _TRACE * largest)] = 0
    return own.behaviour(average), sums[1]


def _add_regrets(
    treeplex: Treeplex,
    regrets: np.ndarray,
    values: np.ndarray,
    played: np.ndarray,
    intended: np.ndarray,
) -> None:
    for infosets, sequences in reversed(treeplex.levels):
        widths, options = treeplex.widths[infosets], values[sequences]
        starts = offsets(widths)[:-1]
        expected = np.add.reduceat(options * played[sequences], starts)
        np.add.at(values, treeplex.parent[infosets], expected)
    meant = np.add.reduceat((values * intended)[1:], offsets(treeplex.widths)[:-1])
    regrets[1:] = np.maximum(regrets[1:] + values[1:] - np.repeat(meant, treeplex.widths), 0)


def _safe_blends(
    view: RestrictedGame,
    level: slice,
    plan: np.ndarray,
    changed: np.ndarray,
    weights: np.ndarray,
    slack: float,
) -> np.ndarray:
    """For each node under the opponent's moves of a level, how much of `changed` to take."""
    tree, other, opponent = view.public.tree, view.other, 1 - view.hero
    roots = level.start + np.flatnonzero(tree.kind[tree.parent[level]] == opponent)
    sequences = view.public.sequences_after(opponent, roots)
    held = sequences > 0
    old_gains, new_gains = view.gains(opponent, plan), view.gains(opponent, changed)
    values = trembling_values(other, old_gains, tremble=0)
    floors = (values - _spare(view, plan, values, slack))[sequences]

    def earned(gains: np.ndarray, tremble: float, reach: np.ndarray | float) -> np.ndarray:
        return ((trembling_values(other, gains, tremble) * reach)[sequences] * held).sum(axis=1)

    blend, most = np.zeros(len(tree)), earned(old_gains, TREMBLE, weights)
    from_random = earned(old_gains, 1, 1)
    for share in _BLENDS:
        gains = old_gains + share * (new_gains - old_gains)
        safe = ~held | (trembling_values(other, gains, tremble=0)[sequences] >= floors)
        earnings = earned(gains, TREMBLE, weights)
        # The opponent's weights are rough, so a blend must also not lose against random play.
        better = safe.all(axis=1) & (earnings > most) & (earned(gains, 1, 1) >= from_random)
        blend[roots[better]], most[better] = share, earnings[better]
    for below in tree.levels:
        if below.start >= level.stop:
            blend[below] = blend[tree.parent[below]]
    return blend


def _spare(view: RestrictedGame, plan: np.ndarray, values: np.ndarray, slack: float) -> np.ndarray:
    """How far the value of each of the opponent's sequences may fall, all of one level at once.

    What a move gives away is shared among the histories after it, by the hero's chance of each.
    """
    tree, other, opponent = view.public.tree, view.other, 1 - view.hero
    moves = tree.moves_of(opponent)
    mass = np.ones(other.sequence_count)
    by_node = (_chance(view) * _mass(view, view.hero, plan))[moves]
    mass[view.public.sequences_after(opponent, moves)] = np.outer(
        by_node, tree.graph.weights[opponent]
    )
    least = np.minimum.reduceat(values[1:], offsets(other.widths)[:-1])
    gift = np.append(0, values[1:] - np.repeat(least, other.widths))
    density = np.divide(gift, mass, out=np.zeros_like(gift), where=mass > 0)
    density[0] = slack
    for infosets, sequences in other.levels:
        density[sequences] += np.repeat(density[other.parent[infosets]], other.widths[infosets])
    return density * mass
