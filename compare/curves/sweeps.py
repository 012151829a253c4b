"""Finds the numeric option that the results vary, and plots against it."""

import re
from collections.abc import Iterator

import numpy as np

from nashcheck.games.builtin import BUILTIN_GAMES, loader_of
from nashcheck.games.support.options import options_of

from ..results.findings import Findings, grouped
from .convergence import LEAST_DRAWN, final_gaps, title_of
from .grid import Plots, Series

_NUMERIC_OPTION = re.compile(r"(?<=[:,])\s*(\w+)=(-?\d{1,9}(?:\.\d+)?(?:e-?\d\d?)?)\s*(?:,|$)")
_MOST_LINES = 12

# The panel, the line, the option's value, and the figures found there.
Sample = tuple[str, str, float, list[float]]


def sweep_plots(findings: Findings) -> list[Plots]:
    """For each option with several values, the final gap; or for a game's option, its value."""
    gaps: dict[str, list[Sample]] = {}
    values: dict[str, list[Sample]] = {}
    for game in findings.games:
        lower, upper = game.judgement.lower, game.judgement.upper
        options = list(_options(_in_full(game.name)))
        for key, x, rest in options if lower is not None and upper is not None else ():
            values.setdefault(key, []).append(("", rest, x, [lower or 0, upper or 0]))
        for name, results in findings.series(game).items():
            if results[0].settings.iterations and (found := final_gaps(results)):
                for key, x, rest in options:
                    gaps.setdefault(key, []).append((rest, name, x, found))
                for key, x, rest in _options(name):
                    gaps.setdefault(key, []).append((title_of(game.name, findings), rest, x, found))
    every = [_plots(key, samples, "final gap") for key, samples in gaps.items()]
    every += [_plots(key, samples, "value") for key, samples in values.items()]
    # Where the games are otherwise unrelated, two that happen to differ in an option are no sweep.
    return [plots for plots in every if plots and _points(plots) >= len(findings.games)]


def _points(plots: Plots) -> int:
    """How many games it can show: a solver's option has one in each panel."""
    if plots.y_label == "value":
        return sum(len(line.x) for line in plots.panels[""].values())
    return sum(max(len(line.x) for line in panel.values()) for panel in plots.panels.values())


def _in_full(game: str) -> str:
    """A built-in game's plain name hides its options, as `kuhn` hides `cards=3`."""
    if game not in BUILTIN_GAMES:
        return game
    options = options_of(loader_of(game))
    return f"{game}:" + ",".join(f"{key}={each.default}" for key, each in options.items())


def _options(name: str) -> Iterator[tuple[str, float, str]]:
    """Each numeric option's key and value, and the name without it."""
    for found in _NUMERIC_OPTION.finditer(name):
        yield found[1], float(found[2]), (name[: found.start()] + name[found.end() :]).rstrip(":,")


def _plots(key: str, samples: list[Sample], y_label: str) -> Plots | None:
    panels: dict[str, dict[str, Series]] = {}
    logarithmic = y_label != "value"
    for (panel, line), own in grouped(samples, lambda sample: sample[:2]).items():
        if len({sample[2] for sample in own}) > 1:
            rows = sorted((x, np.median(ys), min(ys), max(ys)) for _, _, x, ys in own)
            x, *ys = np.array(rows).T
            drawn = np.maximum(ys, LEAST_DRAWN) if logarithmic else ys
            panels.setdefault(panel, {})[line] = Series(x, *drawn)
    if not panels or max(len(panels), *map(len, panels.values())) > _MOST_LINES:
        return None
    xs = [sample[2] for sample in samples]
    return Plots(panels, key, y_label, 0 < 50 * min(xs) <= max(xs), logarithmic)
