"""A strategy over many hands as the data that `templates/summary.js` walks."""

import base64
import zlib
from typing import Any

import numpy as np

from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.nodes import AnyEnding
from nashcheck.solvers.advice.public.adviser import PublicAdviser
from nashcheck.support.document.colours import move_colours
from nashcheck.support.progress import tell_progress

from .likely_lines import Line, likely_lines
from .summary import CELL_KEY, Summary, summary_after

# The likeliest histories are kept, up to about this size.
MOST_BYTES = 16_000_000
# Without a grid, a game may have 2^60 histories, each of them slow to value.
MOST_HISTORIES = 500
# With narrow ranges, a flop has far more small grids than there is time to value.
MOST_GRIDS = 1500

# In the place of a history's number, and of a value.
_LEFT_OUT, _UNKNOWN = -1, -(2**15)
_MOST_UNITS = 30_000  # so that a value fits two bytes


def summary_data(adviser: PublicAdviser) -> dict[str, Any]:
    """A history's `next` has, for each move, a history's number or the words of an ending."""
    game, display, size = adviser.game, adviser.game.hand_display, 0
    grid, poker = bool(display.grid_axis), display.stakes(()) is not None
    most = MOST_GRIDS if grid else MOST_HISTORIES
    histories: list[dict[str, Any]] = []
    for line in likely_lines(adviser):
        if line.parent is not None:
            histories[line.parent]["next"][line.move] = len(histories)
        entry = {"message": "Chance moves."}
        if line.advice:
            entry = _entry(summary_after(adviser, line.history))
        histories.append(
            entry | {"labels": game.graph.labels[line.state], "next": _next(game, line)}
        )
        size += len(str(histories[-1]))
        tell_progress(f"{len(histories):,} of at most {most:,} positions")
        if size >= MOST_BYTES or len(histories) >= most:
            break
    tell_progress("")
    groups = [display.groups(player, ()) for player in (0, 1)]
    worth = "EV, with a fold as 0" if poker else "worth"
    return {
        "grid": grid,
        "poker": poker,
        "key": CELL_KEY,
        "handsKey": f"Each move's chance, and in brackets its {worth}.",
        "hands": [tuple(each.names) for each in game.graph.hands],
        "cells": [list(each.names) for each in groups],
        "cellOf": [each.group_of.tolist() for each in groups],
        "histories": histories,
    }


def _next(game: PublicGame, line: Line) -> list[int | str]:
    graph, display = game.graph, game.hand_display
    nodes = [graph.nodes[after] for after in graph.successors(line.state)]
    return [
        display.ending_text((*line.history, label), node)
        if isinstance(node, AnyEnding)
        else _LEFT_OUT
        for label, node in zip(graph.labels[line.state], nodes, strict=True)
    ]


def _entry(summary: Summary) -> dict[str, Any]:
    """`packed` is a deflated table of signed bytes, with a column for each cell and each hand.

    Its rows: the percentage held; the equity, or -1; the value; the mix, in percent; and each
    move's EV. A value or an EV takes two rows: its `unit`s by 256s, and the rest.
    """
    cells, shown, stakes = summary.cells(), summary.held >= 0.005, summary.stakes

    def after_cells(rows: np.ndarray) -> np.ndarray:
        return np.hstack((np.zeros((len(rows), len(cells))), np.where(shown, rows, 0)))

    figures = after_cells(np.vstack((summary.values, summary.evs)))
    figures[0, : len(cells)] = [cell.value for cell in cells]
    largest = np.nan_to_num(abs(figures)).max() or 1
    unit = 10 ** max(np.ceil(np.log10(largest / _MOST_UNITS)), -float(summary.places))
    high, low = np.divmod(np.nan_to_num(figures / unit, nan=_UNKNOWN).round(), 256)
    pairs = np.stack((high, low), axis=1).reshape(-1, len(high[0]))
    held = np.append([cell.fill for cell in cells], summary.held)
    equities = np.nan_to_num(100 * after_cells(summary.equities[None]), nan=-1)
    mixes = np.hstack((np.transpose([cell.mix for cell in cells]), summary.mixes * shown))
    table = np.vstack((100 * held, equities, pairs[:2], 100 * mixes, pairs[2:])).round().astype(int)
    facts = [f"{summary.title}.", *([stakes.sentence] if stakes else [])]
    entry = {
        "message": " ".join([*facts, f"Value {summary.value_text(summary.value)}."]),
        "note": " ".join(summary.remarks),
        "player": summary.player,
        "mix": summary.frequencies.round(5).tolist(),
        "colours": move_colours(summary.moves),
        "unit": unit,
        "packed": base64.b64encode(zlib.compress(table.astype("i1").tobytes())).decode(),
    }
    if stakes:
        entry["sizes"] = [summary.size_text(move) for move in summary.moves]
        entry["classes"] = [
            (summary.class_texts(each), [round(100 * p) for p in each.mix])
            for each in summary.classes()
        ]
    return entry
