"""The figures of a report. A solver has the same marker and dashes in all of them."""

import itertools
import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator, PercentFormatter

from nashcheck.solvers.run.record import Run

from ..document.digits import gap_text
from ..document.style import COLOURS, GREY, label, new_axes, new_figure, series_style, tidy
from ..results.findings import grouped
from ..results.result import Result
from ..results.timing import FINEST_SECONDS

_LEGEND_ROW_INCHES = 0.22
_MOST_IN_LEGEND = 24


def bounds_figure(runs: Mapping[str, Run]) -> Figure:
    """One row for each backend, on one axis of value."""
    spans = [(run.lower or 0, run.upper or 0) for run in runs.values()]
    tightest = min(spans, key=lambda span: span[1] - span[0])
    centre = tightest[0] / 2 + tightest[1] / 2
    claims = [run.claimed for run in runs.values() if run.claimed is not None]
    reach = max(abs(end - centre) for end in (*itertools.chain(*spans), *claims))
    # Where the ticks would differ only in their far digits, they show the distance from the centre.
    origin = centre if reach < 1e-5 * abs(centre) else 0.0
    figure, axes = new_axes(height=1.15 + 0.3 * len(runs))
    axes.axvline(centre - origin, color=GREY, linewidth=0.8, linestyle=":")
    marks: dict[str, Any] = {}
    for row, (run, span) in enumerate(zip(runs.values(), spans, strict=True)):
        ends = [end - origin for end in span]
        [marks["bounds"]] = axes.plot(
            ends, [row, row], "|-", color=COLOURS[0], lw=3, ms=12, mew=1.5
        )
        if run.claimed is not None:
            [marks["the backend's claimed value"]] = axes.plot(
                run.claimed - origin, row, "x", color=COLOURS[1], ms=7, mew=1.5
            )
    margin = 1.1 * reach or 1e-15 * (abs(centre) or 1)
    axes.set_xlim(centre - origin - margin, centre - origin + margin)
    axes.set_ylim(len(runs) - 0.5, -0.5)
    axes.set_yticks(range(len(runs)), [label(name, 28) for name in runs])
    gaps = axes.secondary_yaxis("right")
    gaps.set_yticks(range(len(runs)), [f"gap {gap_text(run.gap or 0)}" for run in runs.values()])
    gaps.tick_params(length=0, labelcolor=GREY)
    gaps.spines["right"].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:.7g}"))
    axes.set_xlabel(f"distance from about {origin:.6g}" if origin else "the first player's value")
    figure.legend(marks.values(), marks, loc="outside upper center", ncols=2, frameon=False)
    return figure


def gap_figure(curves: Mapping[str, Result], solvers: Sequence[str], target: bool = True) -> Figure:
    """Each measured gap. Gaps far under the target lie at the foot, and set no scale."""
    figure, axes = new_axes(height=3.3 + _legend_height(len(curves)))
    gaps = [p.upper - p.lower for result in curves.values() for p in result.run.curve]
    targets = sorted({result.settings.gap for result in curves.values() if target} - {0})
    least = min((gap for gap in gaps if gap > 0), default=1e-16)
    foot = max(least / 10, targets[0] / 100 if targets else 0)
    by_solver = len({result.run.solver for result in curves.values()}) == len(curves)
    for number, (name, result) in enumerate(curves.items()):
        solver, curve = result.run.solver, result.run.curve
        style = series_style(solvers.index(solver) if by_solver and solver in solvers else number)
        seconds = [max(point.seconds, FINEST_SECONDS) for point in curve]
        measured = [max(point.upper - point.lower, foot) for point in curve]
        marked = [*range(0, len(curve) - 1, max(1, len(curve) // 8)), len(curve) - 1]
        axes.plot(seconds, measured, label=label(name, 28), markevery=marked, **style)
    for gap in targets:
        _rule(axes, gap, "target", "-")
    if min(gaps) < foot:
        _rule(axes, foot, "this or less", ":")
    _logarithmic(axes, "seconds", "gap")
    _legend(figure, axes)
    return figure


def profile_figure(ratios: Mapping[str, Sequence[float]], solvers: Sequence[str]) -> Figure:
    figure, axes = new_axes(height=3.2 + _legend_height(len(ratios)))
    finite = {name: sorted(r for r in each if r < math.inf) for name, each in ratios.items()}
    end = 2 * max([5.0, *itertools.chain(*finite.values())])
    for name, own in finite.items():
        steps = [1, *(ratio for ratio in own if ratio > 1), end]
        shares = [sum(ratio <= step for ratio in own) / len(ratios[name]) for step in steps]
        marked = [*range(0, len(steps) - 1, max(1, len(steps) // 6)), len(steps) - 1]
        style = series_style(solvers.index(name))
        axes.step(steps, shares, where="post", label=label(name, 28), markevery=marked, **style)
    _logarithmic(axes, "times the fastest solver's time", None)
    axes.set_ylim(-0.03, 1.03)
    axes.set_ylabel("games solved")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend(figure, axes)
    return figure


def size_figure(results: Sequence[Result], solvers: Sequence[str]) -> Figure:
    by_solver = grouped(results, lambda result: result.run.solver)
    figure = new_figure(height=2.9 + _legend_height(len(by_solver)))
    time, memory = (tidy(figure.add_subplot(1, 2, place)) for place in (1, 2))
    for solver, own in by_solver.items():
        games = grouped(own, lambda result: result.game).values()
        nodes = [repeats[0].nodes for repeats in games]
        seconds = [statistics.median(r.seconds for r in repeats) for repeats in games]
        peaks = [
            statistics.median(r.run.peak_memory_mb or math.nan for r in each) for each in games
        ]
        style = series_style(solvers.index(solver))
        style.update(linestyle="none", fillstyle="none")
        time.plot(
            nodes, [max(s, FINEST_SECONDS) for s in seconds], label=label(solver, 28), **style
        )
        memory.plot(nodes, peaks, **style)
    _logarithmic(time, "nodes", "seconds")
    _logarithmic(memory, "nodes", None)
    memory.set_ylabel("peak MB")
    memory.set_ylim(bottom=0)
    _legend(figure, time)
    return figure


def _rule(axes: Axes, height: float, text: str, dashes: str) -> None:
    axes.axhline(height, color=GREY, linewidth=0.8, linestyle=dashes)
    place = ("axes fraction", "data")
    axes.annotate(text, (0.01, height), (0, 3), place, "offset points", color=GREY, size=9)


def _logarithmic(axes: Axes, x_label: str, y_label: str | None) -> None:
    axes.set_xscale("log")
    axes.set_xlabel(x_label)
    _plain_powers(axes.xaxis, axes.get_xlim())
    if y_label:
        axes.set_yscale("log")
        axes.set_ylabel(y_label)
        _plain_powers(axes.yaxis, axes.get_ylim())


def _plain_powers(axis: Axis, limits: tuple[float, float]) -> None:
    """Ticks such as 0.1 and 1e-6, which draw far sooner than typeset powers."""
    few_decades = limits[1] < 50 * limits[0]
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if few_decades else (1,), numticks=7))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda x, _: _tick(x)))


def _tick(number: float) -> str:
    if 1e-3 <= number < 1e4:
        return f"{number:.3g}" if number < 1e3 else f"{number:.0f}"
    digits, _, power = f"{number:.2e}".partition("e")
    return f"{float(digits):g}e{int(power)}"


def _legend_height(count: int) -> float:
    return _LEGEND_ROW_INCHES * math.ceil(min(count, _MOST_IN_LEGEND) / 2)


def _legend(figure: Figure, axes: Axes) -> None:
    lines, names = axes.get_legend_handles_labels()
    del lines[_MOST_IN_LEGEND:], names[_MOST_IN_LEGEND:]
    most = max(2, min(6, 72 // (7 + max(map(len, names), default=0))))
    columns = math.ceil(len(names) / math.ceil(len(names) / most))
    figure.legend(
        lines, names, loc="outside upper center", ncols=columns, frameon=False, handlelength=3
    )
