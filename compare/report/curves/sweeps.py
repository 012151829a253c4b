"""Finds the numeric option that the results vary, and plots against it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nashcheck.games.builtin import BUILTIN_GAMES, loader_of
from nashcheck.support.grouping import grouped
from nashcheck.support.options import options_of

from ...results.game_runs import GameRuns
from ...results.result_set import ResultSet
from .convergence import LEAST_DRAWN
from .final_gaps import final_gaps, title_of
from .grid import Plots, Series

_NUMERIC_OPTION = re.compile(r"(?<=[:,])\s*(\w+)=(-?\d{1,9}(?:\.\d+)?(?:e-?\d\d?)?)\s*(?:,|$)")
_MOST_PANELS, _MOST_LINES = 12, 24


class _Sample(NamedTuple):
    """The figures found on one game, at one value of an option."""

    game: str
    panel: str
    line: str
    x: float | None  # None for a baseline, which lacks the option
    ys: list[float]


def sweep_plots(result_set: ResultSet) -> list[Plots]:
    """For each option with several values, the final gap; and for a game's option, its value."""
    names = [*result_set.solvers, *(_in_full(game.game) for game in result_set.games)]
    keys = dict.fromkeys(key for name in names for key in _options(name))
    every = []
    for y_label, samples_of in (("final gap", _gap_samples), ("value", _value_samples)):
        for key in keys:
            samples = [
                each for game in result_set.games for each in samples_of(result_set, game, key)
            ]
            every.append(_plots(samples, key, y_label, len(result_set.games)))
    return [plots for plots in every if plots]


def _in_sweeps(solvers: list[str]) -> set[str]:
    """Those that differ from another only in the value of one option."""
    cut = [((key, rest), name) for name in solvers for key, (_, rest) in _options(name).items()]
    alike = grouped(cut, lambda each: each[0]).values()
    return {name for group in alike if len(group) > 1 for _, name in group}


def _gap_samples(result_set: ResultSet, game: GameRuns, key: str) -> Iterator[_Sample]:
    of_game = _options(_in_full(game.game)).get(key)
    in_sweeps = _in_sweeps(result_set.solvers)
    for name, results in result_set.series(game, timed=False).items():
        if not (results[0].settings.has_budget and (gaps := final_gaps(results))):
            continue
        if of_game:
            x, panel = of_game
            yield _Sample(game.game, panel, name, x, gaps)
            continue
        solver = results[0].run.solver
        own, rest = _options(solver).get(key, (None, solver))
        # A solver that sweeps another option is no baseline, and has a plot of its own.
        if own is not None or solver not in in_sweeps:
            line = rest + name.removeprefix(solver)
            yield _Sample(game.game, title_of(game.game, result_set), line, own, gaps)


def _value_samples(result_set: ResultSet, game: GameRuns, key: str) -> Iterator[_Sample]:
    lower, upper = game.lower, game.upper
    option = _options(_in_full(game.game)).get(key)
    if option and lower is not None and upper is not None:
        x, line = option
        yield _Sample(game.game, "", line, x, [lower, upper])


def _in_full(game: str) -> str:
    """A built-in game's plain name hides its options, as `kuhn` hides `cards=3`."""
    if game not in BUILTIN_GAMES:
        return game
    options = options_of(loader_of(game))
    return f"{game}:" + ",".join(f"{key}={each.default}" for key, each in options.items())


def _options(name: str) -> dict[str, tuple[float, str]]:
    """By its key, each numeric option's value, and the name without it."""
    return {
        found[1]: (float(found[2]), (name[: found.start()] + name[found.end() :]).rstrip(":,"))
        for found in _NUMERIC_OPTION.finditer(name)
    }


def _plots(samples: list[_Sample], key: str, y_label: str, games: int) -> Plots | None:
    lines = grouped(samples, lambda sample: (sample.panel, sample.line))
    swept = [each for own in lines.values() if len({s.x for s in own} - {None}) > 1 for each in own]
    # Where the games are otherwise unrelated, two that happen to differ in an option are no sweep.
    if len({sample.game for sample in swept}) < games:
        return None
    xs = [sample.x for sample in swept if sample.x is not None]
    ends, log_y = [min(xs), max(xs)], y_label != "value"
    panels: dict[str, dict[str, Series]] = {panel: {} for panel, _ in lines}
    for (panel, line), own in lines.items():
        points = [(sample.x, sample.ys) for sample in own if sample.x is not None]
        points = sorted(points) or [(end, own[0].ys) for end in ends]  # a baseline is level
        x, *ys = np.array([(x, np.median(ys), min(ys), max(ys)) for x, ys in points]).T
        panels[panel][line] = Series(x, *(np.maximum(ys, LEAST_DRAWN) if log_y else ys))
    if len(panels) > _MOST_PANELS or max(map(len, panels.values())) > _MOST_LINES:
        return None
    return Plots(panels, key, y_label, 0 < 50 * ends[0] <= ends[1], log_y)
