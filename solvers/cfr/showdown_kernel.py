"""CFR for games of showdowns and folds, with many hands.

The tree is cut into *units*: a few subtrees of one board, whose rows fit the processor's cache.
In each, the opponent's reach goes down, all endings are valued at once, and values come up. Units
meet at chance nodes, the *exits*. No policy is stored: it is in proportion to a table of weights.
A player's tables come as single rows, and a unit says where its own rows lie in them.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nashcheck.games.definition import CHANCE, TERMINAL
from nashcheck.support.jit import part, step, walk

from ..kernels.showdowns import HandClasses, Lanes, Packs, value_pack
from ..kernels.simd import LANES, from_lanes, if_above, load, prefetch, spread, store, to_lanes
from .matching import (
    TINY,
    RegretTables,
    add_regret,
    best_value,
    flushed,
    mix_scale,
    spread_discounts,
)
from .rules import AVERAGE, NEXT_AVERAGE, NO_DISCOUNTS

# The columns of the table of nodes. FIRST_CHILD and REACH (and REACH + 1, for the second player's
# view) are rows of the unit. ROW is a row of the mover's tables, or a chance node's exit. LOCK is a
# row of the mover's `locked`, or -1.
KIND, CHILDREN, FIRST_CHILD, ROW, LOCK, REACH = range(6)
# The columns of the table of units. Units of different boards may share nodes and packs. So they
# shift the numbers of their entries and exits, and a row of a player's tables starts at ORIGIN +
# STRIDE times its number. Those two are pairs, by player. New regret is multiplied by GAIN.
# A unit that LOOKS_AHEAD passes up the values of its policies as they are after their update.
BOARD, FIRST_NODE, END_NODE, FIRST_PACK, END_PACK, FIRST_ROOTS, END_ROOTS = range(7)
ENTRY_SHIFT, EXIT_SHIFT, GAIN, LOOKS_AHEAD, ORIGIN, STRIDE = 7, 8, 9, 10, 11, 13
# The tables are read from start to end, and fetched so many numbers ahead.
_AHEAD = 1 << 14
# Columns after those of a schedule: what each average is multiplied by, before it gains a term.
FADING, NEXT_FADING = len(NO_DISCOUNTS), len(NO_DISCOUNTS) + 1
NO_RATES = np.append(NO_DISCOUNTS, [1.0, 1.0])


_at = np.uint64


def unit_table(
    board: np.ndarray,
    nodes: Sequence[Any],
    packs: Sequence[Any],
    roots: Sequence[Any],
    strides: Sequence[Any],
    origins: Sequence[Any] = (0, 0),
    shifts: Sequence[Any] = (0, 0),
    gain: Any = 1,
    looks_ahead: Any = False,
) -> np.ndarray:
    given = (board, *nodes, *packs, *roots, *shifts, gain, looks_ahead, *origins, *strides)
    columns = np.broadcast_arrays(*given)
    return np.stack(columns, axis=1, dtype=np.int64)


class Roots(NamedTuple):
    """The roots of units, by pack and lane. Those of a pack lie below a run of exits."""

    entry: np.ndarray  # the first of those exits
    # Where in a flat table each root's row starts: to be written, and to be read.
    targets: np.ndarray
    sources: np.ndarray


class PlayerView(NamedTuple):
    """The game as the sweeping player sees it. The `trunk` units with exits come first."""

    player: int
    nodes: np.ndarray
    units: np.ndarray
    trunk: int
    roots: Roots
    own: HandClasses
    other: HandClasses
    packs: Packs
    exit_reach: np.ndarray  # by class and exit. Exit 0 lies above the root
    exit_values: np.ndarray  # the same for each thread
    locked: np.ndarray  # by move and class: its locked chance, or -1


class SweepRange(NamedTuple):
    """For each player: reach goes down the first units, and then a run of units is valued."""

    first_player: int
    last_player: int
    above: int
    start: int
    end: int
    best: bool  # whether to find a best response's values, and not to update


class Workspace(NamedTuple):
    """One thread's working space. A node's row holds reach on the way down, and then values."""

    thread: int
    rows: np.ndarray
    lanes: Lanes


@step
def _pass_reach(
    other: RegretTables, rows: np.ndarray, node: Any, count: int, width: int, averaging: Any
) -> None:
    start, stride, first, above = node
    zero = spread(rows, 0)
    for h in range(0, width, LANES):
        lift, total = mix_scale(other.policy, start + h, stride, count)
        reach = load(rows, above, h) / total
        for i in range(count):
            at = start + h + i * stride
            passed = flushed(rows, (max(load(other.policy, 0, at), zero) + lift) * reach)
            store(rows, first + i, h, passed)
            prefetch(other.policy, 0, at + _AHEAD)
    if averaging[0] > 0:
        for i in range(count):
            _add_to_average(other.average, start + i * stride, rows, first + i, width, averaging)


@step
def _add_to_average(
    average: np.ndarray, start: int, rows: np.ndarray, slot: int, width: int, averaging: Any
) -> None:
    weight, fading = spread(rows, averaging[0]), spread(rows, averaging[1])
    for h in range(0, width, LANES):
        prefetch(average, 0, start + h + _AHEAD)
        kept = flushed(rows, fading * load(average, 0, start + h))
        store(average, 0, start + h, kept + weight * load(rows, slot, h))


@step
def _match(
    own: RegretTables, rows: np.ndarray, node: Any, count: int, width: int, rule: Any
) -> None:
    """Updates a node's regrets. Its value is that of the old policy, or else of the new."""
    start, stride, first, slot = node
    discounts, looks_ahead = rule
    zero = spread(rows, 0)
    # Two short loops keep the processor busier than one whose steps all wait for the division.
    for h in range(0, width, LANES):
        lift, total = mix_scale(own.policy, start + h, stride, count)
        # Values count from the first move's, so that rounding cannot break a tie.
        base, expected = load(rows, first, h), zero
        for i in range(1, count):
            weight = max(load(own.policy, 0, start + h + i * stride), zero) + lift
            expected = expected + weight * (load(rows, first + i, h) - base)
        store(rows, slot, h, base + expected / total)
    for h in range(0, width, LANES):
        value, gained, wished = load(rows, slot, h), zero, spread(rows, TINY)
        for i in range(count):
            fresh, at = load(rows, first + i, h) - value, start + h + i * stride
            prefetch(own.regret, 0, at + _AHEAD)
            wish = add_regret(own.regret, 0, at, fresh, discounts)
            gained, wished = gained + wish * fresh, wished + wish
            if own.policy is not own.regret:
                store(own.policy, 0, at, wish)
        if looks_ahead:
            store(rows, slot, h, value + gained / wished)


@part
def _obey(
    locked: np.ndarray, own: RegretTables, rows: np.ndarray, node: Any, count: int, best: bool
) -> None:
    """Gives the locked classes of a node the value of their mix, and keeps that as their policy."""
    start, stride, first, slot = node
    zero, free = spread(rows, 0), spread(rows, -1)
    for h in range(0, stride, LANES):
        value = zero
        for i in range(count):
            chance, at = load(locked, i, h), start + h + i * stride
            value = value + chance * load(rows, first + i, h)
            if not best:
                store(own.policy, 0, at, if_above(chance, free, chance, load(own.policy, 0, at)))
        store(rows, slot, h, if_above(load(locked, 0, h), free, value, load(rows, slot, h)))


@part
def _descend(
    view: PlayerView, other: RegretTables, workspace: Workspace, unit: np.ndarray, averaging: Any
) -> None:
    """Passes the opponent's reach down a unit, and adds it to their average if it has a weight."""
    rows, board, start = workspace.rows, unit[BOARD], unit[FIRST_NODE]
    width, mover = view.other.used[board], 1 - view.player
    origin, stride = unit[ORIGIN + mover], unit[STRIDE + mover]
    _enter(view, workspace, unit)
    for slot in range(unit[END_NODE] - start):
        node = view.nodes[start + slot]
        above, count = np.int64(node[REACH + view.player]), np.int64(node[CHILDREN])
        if node[KIND] == mover:
            place = (origin + node[ROW] * stride, stride, np.int64(node[FIRST_CHILD]), above)
            if count == 2:  # the commonest counts are compiled with no loops
                _pass_reach(other, rows, place, 2, width, averaging)
            elif count == 3:
                _pass_reach(other, rows, place, 3, width, averaging)
            else:
                _pass_reach(other, rows, place, count, width, averaging)
        elif node[KIND] == CHANCE:
            for c in range(width):
                view.exit_reach[c, node[ROW] + unit[EXIT_SHIFT]] = rows[above, c]


@part
def _ascend(
    view: PlayerView,
    own: RegretTables,
    workspace: Workspace,
    unit: np.ndarray,
    discounts: np.ndarray,
    best: bool,
) -> None:
    """Passes values up a unit: a best response's, or those of the policy, which is updated."""
    rows, board, start = workspace.rows, unit[BOARD], unit[FIRST_NODE]
    origin, stride = unit[ORIGIN + view.player], unit[STRIDE + view.player]
    width, gain = view.own.used[board], spread(rows, unit[GAIN])
    regret, prediction, negative, floor = spread_discounts(rows, discounts)
    rates = ((regret * gain, prediction * gain, negative, floor), unit[LOOKS_AHEAD] != 0)
    for slot in range(unit[END_NODE] - start - 1, -1, -1):
        node = view.nodes[start + slot]
        first, count = np.int64(node[FIRST_CHILD]), np.int64(node[CHILDREN])
        place = (origin + node[ROW] * stride, stride, first, slot)
        if node[KIND] == CHANCE:
            _take_exit(view.exit_values, node[ROW] + unit[EXIT_SHIFT], rows[slot])
        elif node[KIND] == 1 - view.player:
            for h in range(0, width, LANES):
                value = load(rows, first, h)
                for i in range(1, count):
                    value = value + load(rows, first + i, h)
                store(rows, slot, h, value)
        elif node[KIND] == TERMINAL:
            pass
        elif best:
            for h in range(0, width, LANES):
                store(rows, slot, h, best_value(rows, first, count, h))
        elif count == 2:
            _match(own, rows, place, 2, width, rates)
        elif count == 3:
            _match(own, rows, place, 3, width, rates)
        else:
            _match(own, rows, place, count, width, rates)
        if node[LOCK] >= 0 and node[KIND] == view.player:
            _obey(view.locked[node[LOCK] :], own, rows, place, count, best)
    _leave(view, workspace, unit, best)


@step
def _enter(view: PlayerView, workspace: Workspace, unit: np.ndarray) -> None:
    """Gives each root the reach at the exit above it, by the classes of this board."""
    rows, square, board = workspace.rows, workspace.lanes.square, unit[BOARD]
    parent, share = view.other.parent[board], view.other.reach_share[board]
    for pack in range(unit[FIRST_ROOTS], unit[END_ROOTS]):
        entry = view.roots.entry[pack] + unit[ENTRY_SHIFT]
        for h in range(0, view.other.used[board], LANES):
            for lane in range(LANES):
                c = _at(h + lane)
                reach = load(view.exit_reach, parent[c], entry) * spread(rows, share[c])
                store(square, 0, lane * LANES, reach)
            from_lanes(rows, view.roots.targets, pack, h, square, 0)


@step
def _leave(view: PlayerView, workspace: Workspace, unit: np.ndarray, best: bool) -> None:
    """Adds each root's values to those of the exit above it."""
    rows, square, board = workspace.rows, workspace.lanes.square, unit[BOARD]
    parent, share = view.own.parent[board], view.own.value_share[board]
    sums = view.exit_values[workspace.thread]
    for pack in range(unit[FIRST_ROOTS], unit[END_ROOTS]):
        entry = view.roots.entry[pack] + unit[ENTRY_SHIFT]
        for h in range(0, view.own.used[board] if entry or best else 0, LANES):
            to_lanes(rows, view.roots.sources, pack, h, square, 0)
            for lane in range(LANES):
                c = _at(h + lane)
                value = load(square, 0, lane * LANES) * spread(rows, share[c])
                store(sums, parent[c], entry, load(sums, parent[c], entry) + value)


@step
def _take_exit(exit_values: np.ndarray, number: int, row: np.ndarray) -> None:
    for c in range(len(row)):
        row[c] = 0
        for thread in range(len(exit_values)):
            row[c] += exit_values[thread, c, number]
            exit_values[thread, c, number] = 0


@walk
def sweep(
    views: tuple[PlayerView, ...],
    tables: tuple[RegretTables, ...],
    workspace: Workspace,
    units: SweepRange,
    schedule: np.ndarray,
    more_keys: int | None,
) -> None:
    """Sweeps these units once for each row of the schedule."""
    for discounts in schedule:
        for player in range(units.first_player, units.last_player + 1):
            view, own, other = views[player], tables[player], tables[1 - player]
            averaging = (discounts[AVERAGE], discounts[FADING])
            if player:
                averaging = (discounts[NEXT_AVERAGE], discounts[NEXT_FADING])
            for unit in view.units[: units.above]:
                _descend(view, other, workspace, unit, (np.float64(0), np.float64(1)))
            for number in range(units.end - 1, units.start - 1, -1):
                # The trunk goes from the bottom up, but the others in the order of their tables.
                first_leaf = max(units.start, view.trunk)
                unit = view.units[
                    first_leaf + units.end - 1 - number if number >= first_leaf else number
                ]
                _descend(view, other, workspace, unit, averaging)
                for pack in range(unit[FIRST_PACK], unit[END_PACK]):
                    value_pack(
                        view.own,
                        view.other,
                        view.packs,
                        pack,
                        unit[BOARD],
                        workspace.rows,
                        workspace.lanes,
                        more_keys,
                    )
                _ascend(view, own, workspace, unit, discounts, units.best)
