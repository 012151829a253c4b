"""Predictive CFR+ on the part of a tree that both players come to.

Only a sequence that is a choice has a variable, and any other shares its parent's. At a leaf, the
hands count by their classes, so a pass is linear in the sequences that end there.
"""

from typing import NamedTuple

import numpy as np

from nashcheck.support.arrays import offsets
from nashcheck.support.jit import step, walk

from ..kernels.predictive import make_plan, match_regrets
from ..kernels.simd import LANES, aligned_zeros, flat, keep_loops_rolled, load, spread, store
from ..kernels.terminals import Terminals
from .sequences import Sequences
from .shape import Shape

# Infosets of one depth are sorted by their number of moves, as far as this. The processor then
# foresees where each loop ends.
_SORTED_MOVES = 16

# An unsigned index spares numba its check for a negative one.
_at = np.uint64


class Learner(NamedTuple):
    """One player's part of the game, and what they have learnt. The first variables are hands."""

    # By infoset:
    first: np.ndarray
    parent: np.ndarray
    # By variable:
    regret: np.ndarray
    mix: np.ndarray
    average: np.ndarray
    plan: np.ndarray
    values: np.ndarray
    # For each sequence at each leaf: its variable, and its hand's place in `by_class`.
    ending_variable: np.ndarray
    ending_place: np.ndarray
    by_class: np.ndarray  # a row for each leaf: first for values, and then for reach
    payoffs: np.ndarray  # as in `Terminals`
    other_classes: int
    endings: np.ndarray  # by leaf


class Variables(NamedTuple):
    """How a learner's variables stand for sequences."""

    is_met: np.ndarray  # by node: whether both players come to it
    of_sequence: np.ndarray
    sequences: np.ndarray  # that of each variable


def learner_of(
    shape: Shape, own: Sequences, is_met: np.ndarray, terminals: Terminals, weights: np.ndarray
) -> tuple[Learner, Variables]:
    """`weights` is by hand."""
    moves = np.zeros(len(own.hand), np.uint32)
    counts = np.zeros((2, (shape.depth[-1] + 1) * _SORTED_MOVES), np.int64)
    _count_choices(shape, own, is_met, moves, counts)
    infosets, first_variables = offsets(counts[0]), offsets(counts[1], len(weights))
    size, leaves = first_variables[-1], np.flatnonzero(is_met & (shape.ending >= 0))
    ending_count = int((own.end[leaves] - own.first[leaves]).sum())
    variables = Variables(is_met, np.empty_like(moves), np.empty(size, np.uint32))
    learner = Learner(
        first=np.full(infosets[-1] + 1, size, np.uint32),
        parent=np.empty(infosets[-1], np.uint32),
        regret=np.empty(size),
        mix=np.zeros(size),
        average=np.empty(size),
        plan=np.empty(size),
        values=np.empty(size),
        ending_variable=np.empty(ending_count, np.uint32),
        ending_place=np.empty(ending_count, np.uint32),
        by_class=aligned_zeros(len(leaves), terminals.own_classes, np.float64),
        payoffs=terminals.payoffs,
        other_classes=terminals.other_classes,
        endings=shape.ending[leaves].astype(np.uint32),
    )
    learner.plan[: len(weights)] = weights
    _number_variables(learner, variables, shape, own, moves, infosets, first_variables)
    _list_endings(learner, variables, own, terminals, leaves)
    _start(learner, variables, own)
    return learner, variables


@step
def _sort_key(shape: Shape, node: int, moves: int) -> int:
    return shape.depth[node] * _SORTED_MOVES + min(moves, _SORTED_MOVES - 1)


@walk
def _count_choices(
    shape: Shape, own: Sequences, is_met: np.ndarray, moves: np.ndarray, counts: np.ndarray
) -> None:
    """Fills each infoset's number of `moves`, and counts the infosets and variables by key."""
    for sequence in range(len(moves)):
        moves[own.default[sequence]] += is_met[own.node[sequence]]
    for sequence in range(len(moves)):
        if moves[sequence] > 1:
            key = _sort_key(shape, own.node[sequence], moves[sequence])
            counts[0, key] += 1
            counts[1, key] += moves[sequence]


@walk
def _number_variables(
    learner: Learner,
    variables: Variables,
    shape: Shape,
    own: Sequences,
    moves: np.ndarray,
    next_infoset: np.ndarray,
    next_variable: np.ndarray,
) -> None:
    """The last two are by key. From an infoset's first move on, `moves` has its next variable."""
    for hand in range(own.end[0]):
        variables.of_sequence[hand] = variables.sequences[hand] = hand
    for sequence in range(own.end[0], len(moves)):
        default, above = own.default[sequence], variables.of_sequence[own.parent[sequence]]
        if moves[sequence] > 1:
            key = _sort_key(shape, own.node[sequence], moves[sequence])
            infoset, first = next_infoset[key], next_variable[key]
            learner.first[infoset], learner.parent[infoset] = first, above
            next_infoset[key] += 1
            next_variable[key] += moves[sequence]
            moves[sequence] = first
        else:
            moves[sequence] = 0
        variables.of_sequence[sequence] = moves[default] if moves[default] else above
        if moves[default]:
            variables.sequences[moves[default]] = sequence
            moves[default] += 1


@walk
def _list_endings(
    learner: Learner, variables: Variables, own: Sequences, terminals: Terminals, leaves: np.ndarray
) -> None:
    count, width = 0, learner.by_class.shape[1]
    for row, leaf in enumerate(leaves):
        class_map = terminals.class_map[learner.endings[row]]
        for sequence in range(own.first[leaf], own.end[leaf]):
            own_class = terminals.own_class[class_map, own.hand[sequence]]
            learner.ending_variable[count] = variables.of_sequence[sequence]
            learner.ending_place[count] = row * width + own_class
            count += 1


@walk
def _start(learner: Learner, variables: Variables, own: Sequences) -> None:
    """Sets the mixes by the regrets. Where there are none, a hand makes the default move."""
    keep_loops_rolled()
    for variable, sequence in enumerate(variables.sequences):
        learner.regret[variable] = own.regret[sequence]
        learner.average[variable] = own.average[sequence]
    for infoset in range(len(learner.parent)):
        moves, total = range(learner.first[infoset], learner.first[infoset + 1]), 0.0
        for move in moves:
            total += learner.regret[move]
        learner.mix[learner.first[infoset]] = 1
        if total > 0:
            for move in moves:
                learner.mix[move] = learner.regret[move] / total
    make_plan(learner, 0.0)


@walk
def hand_back(learner: Learner, variables: Variables, own: Sequences, least: float) -> None:
    """Puts what was learnt into the sequences. Those with a chance above `least` are made."""
    for variable, sequence in enumerate(variables.sequences):
        own.regret[sequence] = learner.regret[variable]
    for sequence, variable in enumerate(variables.of_sequence):
        is_met = variables.is_met[own.node[sequence]]
        if is_met:
            own.average[sequence] = learner.average[variable]
        least_plan = least * learner.plan[own.hand[sequence]]
        own.is_made[sequence] = is_met and learner.plan[variable] > least_plan


@walk
def iterate(learners: tuple[Learner, Learner], count: int, weight: float) -> None:
    """Each iteration's plans go into the averages with this weight."""
    for turn in range(2 * count):
        own, other = learners[turn % 2], learners[1 - turn % 2]
        _find_gains(own, other)
        match_regrets(own)
        make_plan(own, weight)


@walk
def payoff_of(own: Learner, other: Learner) -> float:
    """What the player's plan wins against the other's."""
    _find_gains(own, other)
    won = 0.0
    for variable in range(len(own.plan)):
        won += own.plan[variable] * own.values[variable]
    return won


@step
def _find_gains(own: Learner, other: Learner) -> None:
    keep_loops_rolled()
    reach, values = flat(other.by_class), flat(own.by_class)
    for row in range(len(other.by_class)):
        for c in range(0, other.by_class.shape[1], LANES):
            store(other.by_class, row, c, spread(other.by_class, 0))
    for i in range(len(other.ending_place)):
        reach[other.ending_place[_at(i)]] += other.plan[other.ending_variable[_at(i)]]
    for row in range(len(own.endings)):
        first = own.endings[_at(row)] * _at(own.other_classes)
        for c in range(0, own.by_class.shape[1], LANES):
            value = spread(own.payoffs, 0)
            for k in range(own.other_classes):
                mass = spread(own.payoffs, other.by_class[_at(row), _at(k)])
                value = value + mass * load(own.payoffs, first + _at(k), c)
            store(own.by_class, row, c, value)
    for variable in range(len(own.values)):
        own.values[_at(variable)] = 0
    for i in range(len(own.ending_place)):
        own.values[own.ending_variable[_at(i)]] += values[own.ending_place[_at(i)]]
