"""What the referee measured along each run, as plots."""

from collections.abc import Sequence

import numpy as np

from nashcheck.solvers.run.record import Run

from ...results.result import Result
from ...results.result_set import ResultSet
from ...results.timing import FINEST_SECONDS
from .final_gaps import title_of
from .grid import Plots, Series
from .options import Axis

# Each axis's label, the field of a measured point that it shows, and the least that it draws.
_AXES = {
    "iterations": ("iterations", "iteration", 1),
    "nodes-touched": ("nodes touched", "nodes_touched", 1),
    "seconds": ("seconds", "seconds", FINEST_SECONDS),
    "cpu-seconds": ("CPU seconds", "cpu_seconds", FINEST_SECONDS),
}

# A gap of 0 has no place on a log scale, and is drawn at float64's resolution.
LEAST_DRAWN = 1e-16
_NEAR = 0.02  # places on an axis that differ by this share are one


def curve_plots(result_set: ResultSet, axis: Axis) -> Plots:
    """A panel for each game that has a point on this axis."""
    panels = {}
    for game in result_set.games:
        named = result_set.series(game, timed=axis in ("seconds", "cpu-seconds"))
        # A solver with one line keeps its name, and so its style, in every panel.
        plain = {runs[0].run.solver: runs for runs in named.values()}
        if len(plain) == len(named) and len(result_set.games) > 1:
            named = plain
        lines = {name: _series(runs, axis) for name, runs in named.items()}
        if drawn := {name: line for name, line in lines.items() if line}:
            panels[title_of(game.game, result_set)] = drawn
    return Plots(panels, _AXES[axis][0], "exploitability")


def _series(results: Sequence[Result], axis: Axis) -> Series | None:
    """The median and the range over seeds and repeats."""
    curves = [curve for result in results if (curve := _curve(result.run, axis)).size]
    if not curves:
        return None
    if len({each.run.curve_iterations for each in results}) == 1 == len({c.size for c in curves}):
        x, ys = np.median([x for x, _ in curves], axis=0), np.array([y for _, y in curves])
    else:  # Runs that were measured at different points are read off at those of the longest.
        x = max((x for x, _ in curves), key=max)
        ys = np.array([_read_off(curve, x) for curve in curves])
    return Series(x, np.nanmedian(ys, axis=0), np.nanmin(ys, axis=0), np.nanmax(ys, axis=0))


def _read_off(curve: np.ndarray, x: np.ndarray) -> np.ndarray:
    """NaN beyond its ends. But samplers stop a few nodes apart, and all count at the last point."""
    own, ys = np.log(curve)
    within = (own[0] - _NEAR <= np.log(x)) & (np.log(x) <= own[-1] + _NEAR)
    return np.where(within, np.exp(np.interp(np.log(x), own, ys)), np.nan)


def _curve(run: Run, axis: Axis) -> np.ndarray:
    """Two rows: each answer's place on the axis, and its exploitability."""
    _, field, least = _AXES[axis]
    places = [(getattr(point, field), point.gap) for point in run.points()]
    # A time of 0 is a short one, but a count of 0 is no work at all.
    points = [(max(x, least), gap / 2) for x, gap in places if x or isinstance(x, float)]
    return np.maximum(np.array(points, dtype=np.float64).T, LEAST_DRAWN)
