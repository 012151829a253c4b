"""The first decisions of a profile in a state game, each as the player sees it."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from nashcheck.support.document.style import GREY, label, new_figure

from ..state.graph import StateGraph
from ..state.names import steps_of
from ..strategy import Profile, Strategy
from .views import view_picture, words_of

_COLUMNS, _MOST_PANELS = 6, 12
_VISIBLE = 0.005
# A panel's width; and the heights of a heading, of a panel's title and of a move that it lists.
_PANEL_INCHES, _HEADING_INCHES, _TITLE_INCHES, _LISTED_INCHES = 1.3, 0.35, 0.3, 0.16
_MOST_MOVES_LISTED = 4
# A picture's characters are half as wide as its lines are high.
_CHARACTER = 0.5
_POINTS_PER_INCH = 72


class _Panel(NamedTuple):
    steps: list[str]  # the player's views and moves
    picture: list[str]
    mix: dict[str, float]
    # The earlier views that tell it from other panels with the same moves and view.
    remembered: Sequence[str] = ()

    @property
    def unpictured(self) -> list[str]:
        """The view, if it has no picture; and the likeliest moves that are no word of that."""
        rest = self.mix.keys() - " ".join(self.picture).split()
        moves = sorted(rest, key=lambda move: (-self.mix[move], move))[:_MOST_MOVES_LISTED]
        views = [f"saw {label(view, 18)}" for view in self.remembered]
        if not self.picture:
            views.append(f"sees {label(self.steps[-1], 18)}")
        return views + [f"{label(move, 16)} {self.mix[move]:.0%}" for move in moves]


def view_figure(
    game: StateGraph,
    profile: Profile,
    history: Sequence[str] = (),
    players: Sequence[int] = (0, 1),
    hand: str | None = None,
) -> Figure:
    panels = {player: _panels(game, profile[player], history, hand) for player in players}
    columns = max(3, min(_COLUMNS, max(map(len, panels.values()))))
    rows = [max(1, math.ceil(len(own) / columns)) for own in panels.values()]
    every = [panel for own in panels.values() for panel in own]
    # A panel's size, in lines of its picture.
    width = max([3, *(_CHARACTER * (len(line) + 1) for each in every for line in each.picture)])
    lines = (len(each.picture) + len(each.unpictured) * _listed_height(width) for each in every)
    height = max(lines, default=1)
    row_inches = _PANEL_INCHES * height / width + _TITLE_INCHES
    heights = [count * row_inches + _HEADING_INCHES for count in rows]
    figure = new_figure(sum(heights), columns * (_PANEL_INCHES + _TITLE_INCHES / 2))
    parts = figure.subfigures(len(panels), height_ratios=heights, squeeze=False)[:, 0]
    for part, count, (player, own) in zip(parts, rows, panels.items(), strict=True):
        title = f"Player {player + 1}'s first decisions" if own else f"Player {player + 1} waits"
        part.suptitle(title, size=10, weight="bold", x=0.01, ha="left")
        for place, panel in enumerate(own, 1):
            _draw(part.add_subplot(count, columns, place), panel, width, height)
    return figure


def _panels(
    game: StateGraph, strategy: Strategy, history: Sequence[str], hand: str | None
) -> list[_Panel]:
    """The earliest decisions, and among equally early ones those that the player most makes for."""
    panels: list[_Panel] = []
    level = [(1.0, turn.infoset) for turn in strategy.first_turns(history, hand)]
    while level := sorted(level, key=lambda each: -each[0])[: _MOST_PANELS - len(panels)]:
        following = []
        for reach, infoset in level:
            mix = {move: float(p) for move, p in strategy.mix(infoset).items() if p >= _VISIBLE}
            picture = view_picture(game, strategy.player, infoset)
            panels.append(_Panel(steps_of(infoset), picture, mix))
            for move, p in mix.items():
                turns = strategy.turns_after(infoset, None, move)
                following += [(reach * p, turn.infoset) for turn in turns]
        level = following
    return [panel._replace(remembered=_telling_views(panel, panels)) for panel in panels]


def _telling_views(panel: _Panel, panels: list[_Panel]) -> list[str]:
    steps = panel.steps
    alike = [p.steps for p in panels if (p.steps[1::2], p.steps[-1]) == (steps[1::2], steps[-1])]
    return [step for at, step in enumerate(steps) if any(each[at] != step for each in alike)]


def _draw(axes: Axes, panel: _Panel, width: float, height: float) -> None:
    """A move that the picture names is shaded there, and any other is listed under it."""
    axes.set(xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    own_moves = " ".join(panel.steps[1::2])
    title = f"after {own_moves}" if len(panel.steps) > 1 else "first move"
    axes.set_title(label(title, 22), size=8, color=GREY, loc="left", pad=2)
    points = _POINTS_PER_INCH * _PANEL_INCHES / width  # of one line
    for row, line in enumerate(panel.picture):
        for start, end, word in words_of(line):
            left, right, chance = _CHARACTER * start, _CHARACTER * (end + 1), panel.mix.get(word)
            shade = "#f2f2f2" if chance is None else colormaps["Blues"](0.15 + 0.8 * chance)
            axes.add_patch(Rectangle((left, row), right - left, 1, fc=shade, ec="white"))
            ink = "white" if chance and chance > 0.55 else "black"
            write = partial(axes.text, (left + right) / 2, color=ink, ha="center", va="center")
            write(row + (0.35 if chance else 0.5), label(word), size=0.4 * points)
            if chance:
                write(row + 0.77, f"{chance:.0%}", size=0.28 * points)
    for place, text in enumerate(panel.unpictured, 1):
        axes.text(0, len(panel.picture) + place * _listed_height(width), text, size=8)


def _listed_height(width: float) -> float:
    return width * _LISTED_INCHES / _PANEL_INCHES
