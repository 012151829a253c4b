"""The curves and the sweeps as parts of a report, and the one figure that stands for it."""

from collections.abc import Iterator
from functools import partial

from matplotlib.figure import Figure

from nashcheck.support.document.model import Block, Heading, Picture
from nashcheck.support.document.style import WIDTH
from nashcheck.support.errors import InputError

from ...results.result_set import ResultSet
from .convergence import curve_plots
from .final_gaps import ranking_table
from .grid import Plots, grid_figure
from .options import Axis, FigureOptions
from .sweeps import sweep_plots
from .values import MOST_VALUES, is_about_values, valued, values_figure

_COLUMN_WIDTH, _PAGE_WIDTH = 3.3, 6.9  # inches, in a paper of two columns
_MOST_PANELS, _MOST_SWEEPS = 36, 4


def main_picture(result_set: ResultSet, options: FigureOptions) -> Picture:
    return Picture(partial(_main_figure, result_set, options), "figure", "")


def _main_figure(result_set: ResultSet, options: FigureOptions) -> Figure:
    """Unless an axis is asked for: what a study varies, or values where curves would tell none."""
    if result_set.origin.file and not options.axis and (sweeps := sweep_plots(result_set)):
        plots = sweeps[0]
    elif not options.axis and is_about_values(result_set):
        games = valued(result_set)
        _check_count(len(games), MOST_VALUES)
        return values_figure(games, options.width or _COLUMN_WIDTH)
    else:
        plots = curve_plots(result_set, options.axis or _usual_axis(result_set))
        if not plots.panels:
            raise InputError(f"there is no figure, as no run was measured in {plots.x_label}")
        _check_count(len(plots.panels), _MOST_PANELS)
    return grid_figure(plots, options.width or (_PAGE_WIDTH if plots.is_crowded else _COLUMN_WIDTH))


def _check_count(games: int, most: int) -> None:
    if games > most:
        raise InputError(f"a figure holds {most} games, not {games:,}")


def curves_blocks(result_set: ResultSet, axis: Axis | None) -> Iterator[Block]:
    usual = _usual_axis(result_set)
    if axis or usual != "seconds":
        yield Heading("Convergence")
        curves = curve_plots(result_set, axis or usual)
        caption = (
            f"Exploitability, half the gap that the referee measured, against {curves.x_label}."
        )
        if 0 < len(curves.panels) <= _MOST_PANELS:
            yield _picture(curves, "curves", caption)
        if ranking := ranking_table(result_set):
            yield ranking
    if result_set.origin.file and (sweeps := sweep_plots(result_set)[:_MOST_SWEEPS]):
        yield Heading("What the options change")
        for plots in sweeps:
            name = f"{plots.y_label} against {plots.x_label}"
            yield _picture(plots, name, f"The {name}.")


def _picture(plots: Plots, name: str, caption: str) -> Picture:
    if any((s.low < s.high).any() for panel in plots.panels.values() for s in panel.values()):
        over_runs = " A line is the median over seeds and repeats, and its band is their range."
        caption += " A band spans the bounds." if plots.y_label == "value" else over_runs
    return Picture(partial(grid_figure, plots, WIDTH), name, caption)


def _usual_axis(result_set: ResultSet) -> Axis:
    """An iteration that samples is no match for one that passes over the whole game."""
    results = result_set.results
    mixed = len({bool(each.run.sampled) for each in results if each.run.nodes_touched}) > 1
    if mixed or any(each.settings.nodes_touched for each in results):
        return "nodes-touched"
    return "iterations" if any(each.settings.iterations for each in results) else "seconds"
