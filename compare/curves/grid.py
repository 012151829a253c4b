"""A grid of plots with one legend, drawn at the size at which it is to be printed."""

import math
import textwrap
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from ..document.style import label, new_figure, series_style, tidy

_PANEL_INCHES, _POINTS = 1.65, 7
_LETTERS_PER_INCH = 17


class Series(NamedTuple):
    """A line, in a band from `low` to `high`."""

    x: np.ndarray
    y: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Plots(NamedTuple):
    panels: Mapping[str, Mapping[str, Series]]  # by title, then by the name in the legend
    x_label: str
    y_label: str
    log_x: bool = True
    log_y: bool = True


def grid_figure(plots: Plots, width: float) -> Figure:
    count = len(plots.panels)
    rows = math.ceil(count / max(1, round(width / _PANEL_INCHES)))
    columns = math.ceil(count / rows)
    names = list(dict.fromkeys(name for panel in plots.panels.values() for name in panel))
    letters = 6 + min(max(map(len, names)), 40)
    # The legend takes a spare cell if it fits there, and otherwise lies above the grid.
    fits = letters <= _LETTERS_PER_INCH * width / columns and len(names) <= 8
    in_cell = fits and count < rows * columns
    across = max(1, min(len(names), int(_LETTERS_PER_INCH * width / letters)))
    above = 0 if in_cell else 0.15 * math.ceil(len(names) / across) + 0.1
    figure = new_figure(rows * min(0.8 * width / columns, 2.6) + 0.25 + above, width)
    figure.get_layout_engine().set(w_pad=0.02, h_pad=0.03)  # type: ignore[union-attr, call-arg]
    lines = {}
    for place, (title, panel) in enumerate(plots.panels.items(), 1):
        axes = tidy(figure.add_subplot(rows, columns, place))
        for name, series in panel.items():
            number, step = names.index(name), max(1, len(series.x) // 5)
            style: Any = series_style(number) | {"markersize": 3.2, "linewidth": 1.0}
            style["markerfacecolor"] = "white" if number % 2 else style["color"]
            # Markers are staggered, so that curves which coincide can still be told apart.
            marked = [*range(number % step, len(series.x) - 1 - step // 2, step), len(series.x) - 1]
            [lines[name]] = axes.plot(series.x, series.y, markevery=marked, mew=0.7, **style)
            if (series.low < series.high).any():
                axes.fill_between(series.x, *series[2:], color=style["color"], alpha=0.2, lw=0)
        room = int(0.7 * _LETTERS_PER_INCH * width / columns)
        axes.set_title(
            "\n".join(textwrap.wrap(label(title, 2 * room), room)), size=_POINTS + 1, pad=3
        )
        _scale(axes, plots)
    figure.supxlabel(label(plots.x_label), size=_POINTS + 1)
    figure.supylabel(plots.y_label, size=_POINTS + 1)
    entries = [lines[name] for name in names], [label(name) for name in names]
    look: Any = {"frameon": False, "fontsize": _POINTS, "handlelength": 3.0, "labelspacing": 0.3}
    if in_cell:
        spare = figure.add_subplot(rows, columns, count + 1)
        spare.axis("off")
        spare.legend(*entries, loc="center", **look).set_in_layout(False)
    else:
        figure.legend(*entries, loc="outside upper center", ncols=across, columnspacing=1, **look)
    return figure


def _scale(axes: Axes, plots: Plots) -> None:
    axes.tick_params(labelsize=_POINTS, length=2, pad=1.5)
    axes.set(xscale="log" if plots.log_x else "linear", yscale="log" if plots.log_y else "linear")
    for axis, log in ((axes.xaxis, plots.log_x), (axes.yaxis, plots.log_y)):
        low, high = axis.get_view_interval()
        if log:
            axis.set_major_locator(LogLocator(numticks=6))
            axis.set_minor_locator(NullLocator())
            if high < 100 * low:  # so that at least two powers of ten are marked
                ends = 10.0 ** math.floor(math.log10(low)), 10.0 ** math.ceil(math.log10(high))
                axis.set_view_interval(*ends, ignore=True)
        else:
            axis.set_major_locator(MaxNLocator(5, integer=high - low >= 2))
