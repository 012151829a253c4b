"""Newton's equations, solved by elimination from the leaves of the public tree to its root.

The payoff of a subtree, with its barrier, is a quadratic form in the changes of the two players'
reaches at its root. At a decision the children's forms are merged one by one into the lead's. Each
merge eliminates one unknown for each hand that may make the move: how its reach is split.

No form is wider than the hands at one node, so the work is linear in the nodes.
"""

from typing import NamedTuple

import numpy as np

from ..kernels.jit import step, walk
from ..kernels.simd import (
    LANES,
    aligned_zeros,
    fill_row,
    keep_loops_rolled,
    load,
    padded,
    spread,
    store,
    total,
)
from .layout import Layout, Sequences

# A form has three blocks: each player's hands against themselves, then the mover's against the
# other's.
_BLOCKS, _CROSS = 3, 2
# Rounding may cancel a pivot, but not to less than this share of what it was.
_LEAST_PIVOT = 1e-15

# An unsigned index spares numba its check for a negative one.
_at = np.uint64


class Factors(NamedTuple):
    rows: np.ndarray  # one long row: for each eliminated unknown, its equation over its pivot
    inverse: np.ndarray  # by sequence: one over that pivot
    # By sequence: whether the unknown is the reach that stays behind, and not the sequence's own.
    # Taking the one with the stiffer barrier keeps huge numbers from cancelling.
    swapped: np.ndarray
    # Room for the work:
    forms: np.ndarray  # by depth, block and hand
    cross: np.ndarray  # a child's third block, with its parent's mover along the rows
    equations: np.ndarray


def factors_for(sequences: Sequences) -> Factors:
    hands, count = max(sequences.tree.graph.hand_count), len(sequences.sign)
    return Factors(
        aligned_zeros(1, sequences.factor_size, np.float64),
        np.zeros(count),
        np.zeros(count, dtype=bool),
        aligned_zeros((len(sequences.tree.levels) + 1) * _BLOCKS * hands, hands, np.float64),
        aligned_zeros(hands, hands, np.float64),
        aligned_zeros(hands, 3 * padded(hands), np.float64),
    )


class _Edge(NamedTuple):
    """A node as its parent's mover sees it."""

    mover: int
    made: int  # how many of the mover's hands come to the node
    had: int  # how many come to the parent
    met: int  # how many of the opponent's do
    own: int  # the first sequence of the hands `made`
    other: int  # of the hands `met`
    # An equation has columns for the hands `made`, `had` and `met`. Where the last two start:
    had_at: int
    met_at: int
    width: int


@step
def _edge(layout: Layout, node: int) -> _Edge:
    parent = layout.parent[node]
    p = layout.side[parent]
    made, had, met = layout.size[p, node], layout.size[p, parent], layout.size[1 - p, node]
    had_at = (made + LANES - 1) & -LANES
    met_at = had_at + ((had + LANES - 1) & -LANES)
    width = met_at + ((met + LANES - 1) & -LANES)
    own, other = layout.first[p, node], layout.first[1 - p, node]
    return _Edge(p, made, had, met, own, other, had_at, met_at, width)


@step
def _add(
    target: np.ndarray,
    row: int,
    column: int,
    factor: float,
    source: np.ndarray,
    source_row: int,
    source_column: int,
    width: int,
) -> None:
    """Adds a multiple of part of a row. The source has zeros up to the end of its last pack."""
    multiple = spread(target, factor)
    for h in range(0, width, LANES):
        added = multiple * load(source, source_row, source_column + h)
        store(target, row, column + h, load(target, row, column + h) + added)


@walk
def factorise(layout: Layout, payoffs: np.ndarray, curvature: np.ndarray, out: Factors) -> None:
    """`payoffs` is by ending and both hands. `curvature` is the barrier's, by sequence."""
    keep_loops_rolled()
    forms, hands = out.forms, len(out.cross)
    for place in range(len(layout.order) - 1):
        node = layout.order[place]
        parent, e = layout.parent[node], _edge(layout, node)
        below = layout.depth[node] * _BLOCKS * hands
        own, other = below + e.mover * hands, below + (1 - e.mover) * hands
        # The parent's three blocks.
        had, met = own - _BLOCKS * hands, other - _BLOCKS * hands
        cross = below + (_CROSS - _BLOCKS) * hands
        _take_child(layout, payoffs, out, node, e, own, below + _CROSS * hands)
        for i in range(e.made * layout.decides[parent]):
            forms[own + i, i] += curvature[e.own + i]
        if layout.lead[parent] == node:
            for i in range(e.had):
                fill_row(forms, had + i, e.had, 0)
                fill_row(forms, cross + i, e.met, 0)
            for j in range(e.met):
                fill_row(forms, met + j, e.met, 0)
        if layout.ending[node] < 0:
            for j in range(e.met):
                _add(forms, met + j, 0, 1.0, forms, other + j, 0, e.met)
        if layout.decides[parent] and layout.lead[parent] != node:
            _split(layout, out, e, own, had, cross)
            _eliminate(out, e, layout.factor_start[node], had, met, cross)
        else:
            for i in range(e.had):
                _add(forms, had + i, 0, 1.0, forms, own + i, 0, e.had)
                _add(forms, cross + i, 0, 1.0, out.cross, i, 0, e.met)


@step
def _take_child(
    layout: Layout, payoffs: np.ndarray, out: Factors, node: int, e: _Edge, own: int, cross: int
) -> None:
    """Fills `out.cross`. A leaf's form is its payoffs alone."""
    ending, forms = layout.ending[node], out.forms
    for i in range(e.made):
        fill_row(out.cross, i, e.met, 0)
        if ending >= 0:
            fill_row(forms, own + i, e.made, 0)
            hand = layout.hand[e.own + i]
            for j in range(e.met):
                opposing = layout.hand[_at(e.other + j)]
                first, second = (opposing, hand) if e.mover else (hand, opposing)
                out.cross[_at(i), _at(j)] = payoffs[_at(ending), first, second]
        elif layout.side[node] == e.mover:
            _add(out.cross, i, 0, 1.0, forms, cross + i, 0, e.met)
        else:
            for j in range(e.met):
                out.cross[_at(i), _at(j)] = forms[_at(cross + j), _at(i)]


@step
def _split(layout: Layout, out: Factors, e: _Edge, own: int, had: int, cross: int) -> None:
    """Writes the unknowns' equations. A swapped hand's reach then goes to the child's form."""
    forms, equations = out.forms, out.equations
    for i in range(e.made):
        a = layout.above[e.own + i]
        out.swapped[e.own + i] = abs(forms[had + a, a]) > abs(forms[own + i, i])
    for i in range(e.made):
        a = layout.above[e.own + i]
        fill_row(equations, i, e.width, 0)
        _add(equations, i, e.had_at, -1.0, forms, had + a, 0, e.had)
        _add(equations, i, e.met_at, -1.0, forms, cross + a, 0, e.met)
        _add(equations, i, e.met_at, 1.0, out.cross, i, 0, e.met)
        for j in range(e.made):
            b, entry = layout.above[_at(e.own + j)], forms[_at(own + i), _at(j)]
            equations[_at(i), _at(j)] = forms[_at(had + a), b] + entry
            if out.swapped[_at(e.own + j)]:
                equations[_at(i), _at(e.had_at + b)] = entry
    for i in range(e.made):
        if out.swapped[e.own + i]:
            a = layout.above[e.own + i]
            fill_row(forms, had + a, e.had, 0)
            fill_row(forms, cross + a, e.met, 0)
            _add(forms, cross + a, 0, 1.0, out.cross, i, 0, e.met)
            for j in range(e.had):
                forms[_at(had + j), a] = 0
            for j in range(i + 1):
                if out.swapped[_at(e.own + j)]:
                    b = layout.above[_at(e.own + j)]
                    forms[_at(had + a), b] = forms[_at(had + b), a] = forms[_at(own + i), _at(j)]


@step
def _eliminate(out: Factors, e: _Edge, start: int, had: int, met: int, cross: int) -> None:
    forms, equations, rows = out.forms, out.equations, out.rows
    sign = 1.0 if e.mover else -1.0
    for i in range(e.made):
        least = _LEAST_PIVOT * abs(equations[i, i])
        for j in range(i):
            _add(equations, i, 0, -rows[0, start + j * e.width + i], equations, j, 0, e.width)
        inverse = out.inverse[e.own + i] = sign / max(sign * equations[i, i], least)
        row = start + i * e.width
        for h in range(0, e.width, LANES):
            store(rows, 0, row + h, spread(rows, inverse) * load(equations, i, h))
        for j in range(i + 1):
            rows[0, _at(row + j)] = 0
        for j in range(e.had):
            factor = -rows[0, _at(row + e.had_at + j)]
            if factor != 0:
                _add(forms, had + j, 0, factor, equations, i, e.had_at, e.had)
                _add(forms, cross + j, 0, factor, equations, i, e.met_at, e.met)
        for j in range(e.met):
            factor = -rows[0, _at(row + e.met_at + j)]
            _add(forms, met + j, 0, factor, equations, i, e.met_at, e.met)


@walk
def reduce_gradient(layout: Layout, factors: Factors, gradient: np.ndarray) -> None:
    """The first half of a solve, in place. `gradient` is a table of one row."""
    keep_loops_rolled()
    for node in layout.order:
        if layout.decides[node]:
            p = layout.side[node]
            first, lead = layout.first[p, node], layout.first[p, layout.lead[node]]
            for i in range(layout.size[p, node]):
                gradient[0, _at(first + i)] += gradient[0, _at(lead + i)]
        parent = layout.parent[node]
        if node and layout.decides[parent] and layout.lead[parent] != node:
            e = _edge(layout, node)
            lead = layout.first[e.mover, layout.lead[parent]]
            for i in range(e.made):
                own, behind = _at(e.own + i), _at(lead + layout.above[e.own + i])
                made, stayed = gradient[0, own], gradient[0, behind]
                gradient[0, own] = made - stayed
                gradient[0, behind] = made if factors.swapped[own] else stayed
            for i in range(e.made):
                row, factor = layout.factor_start[node] + i * e.width, -gradient[0, e.own + i]
                _add(gradient, 0, e.own, factor, factors.rows, 0, row, e.made)
                _add(gradient, 0, lead, factor, factors.rows, 0, row + e.had_at, e.had)
                _add(gradient, 0, e.other, factor, factors.rows, 0, row + e.met_at, e.met)


@walk
def substitute(layout: Layout, factors: Factors, gradient: np.ndarray, change: np.ndarray) -> None:
    """The second half: fills `change`, which starts as zeros, with the step of each sequence."""
    keep_loops_rolled()
    rows = factors.rows
    for place in range(len(layout.order) - 1, -1, -1):
        node = layout.order[place]
        parent = layout.parent[node]
        if node and layout.decides[parent] and layout.lead[parent] != node:
            e = _edge(layout, node)
            lead = layout.first[e.mover, layout.lead[parent]]
            for i in range(e.made - 1, -1, -1):
                row, known = layout.factor_start[node] + i * e.width, spread(rows, 0)
                for h in range(0, e.met, LANES):
                    known = known + load(rows, 0, row + e.met_at + h) * load(change, 0, e.other + h)
                for h in range(0, e.had, LANES):
                    known = known + load(rows, 0, row + e.had_at + h) * load(change, 0, lead + h)
                unknown = -gradient[0, e.own + i] * factors.inverse[e.own + i] - total(known)
                for j in range(e.made - 1, i, -1):
                    unknown -= rows[0, _at(row + j)] * change[0, _at(e.own + j)]
                change[0, e.own + i] = unknown
            for i in range(e.made):
                own, behind = _at(e.own + i), _at(lead + layout.above[e.own + i])
                unknown, whole = change[0, own], change[0, behind]
                change[0, own] = unknown + whole if factors.swapped[own] else unknown
                change[0, behind] = -unknown if factors.swapped[own] else whole - unknown
        if layout.decides[node]:
            p = layout.side[node]
            first, lead = layout.first[p, node], layout.first[p, layout.lead[node]]
            for i in range(layout.size[p, node]):
                change[0, _at(lead + i)] = change[0, _at(first + i)]
