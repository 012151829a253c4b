"""The bots of dudo.ai as policy functions. The networks are Thomas Ahle's, and are not kept here.

Set DUDO_MODELS to the folder of their ONNX files. Reading those needs the package `onnx`.
"""

import os
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
import onnx
from onnx.numpy_helper import to_array

SIDES = 6
MODELS = Path(os.environ.get("DUDO_MODELS", Path(__file__).parents[3] / "shared" / "bots"))


def play(batch):
    """Each move's chance is in proportion to how much it raises the network's value."""
    bids = len(batch.actions) - 1  # the last column is the call
    dice = bids // (2 * SIDES)
    mixes, start = np.zeros(batch.legal.shape, np.float32), 0
    for history, same in groupby(batch.histories):
        rows = slice(start, start := start + len(list(same)))
        moves = np.flatnonzero(batch.legal[rows.start])
        private = np.array([private_input(hand, batch.player) for hand in batch.hands[rows]])
        public = public_inputs([batch.actions.index(bid) for bid in history], moves, bids)
        values = network(dice, private, public)
        gains = np.maximum(values[:, 1:] - values[:, :1], 0)
        gains[gains.sum(axis=1) == 0] = 1
        mixes[rows, moves] = gains / gains.sum(axis=1, keepdims=True)
    return mixes


@cache
def private_input(hand, seat):
    dice = [int(die) for die in hand.split(",")]
    places = np.zeros(SIDES * len(dice) + 2, np.float32)
    for face in range(SIDES):
        places[face * len(dice) :][: dice.count(face + 1)] = 1
    places[SIDES * len(dice) + seat] = 1
    return places


def public_inputs(made, moves, bids):
    """A row for the state now, and one for the state after each move."""
    seat, states = len(made) % 2, np.zeros((1 + len(moves), 2, bids + 2), np.float32)
    for turn, bid in enumerate(made):
        states[:, turn % 2, bid] = 1
    states[0, seat, -1] = states[1:, 1 - seat, -1] = 1
    states[1 + np.arange(len(moves)), seat, moves] = 1
    return states.reshape(len(states), -1)


def network(dice, private, public):
    """The value of each hand in each public state."""
    (own, own_bias), (seen, seen_bias), *layers = weights(dice)
    hidden = (private @ own + own_bias)[:, None] * (public @ seen + seen_bias)
    hidden = hidden.reshape(-1, hidden.shape[-1])
    for matrix, bias in layers:
        hidden = np.maximum(hidden, 0, out=hidden) @ matrix
        hidden += bias
    return np.tanh(hidden).reshape(len(private), len(public))


@cache
def weights(dice):
    graph = onnx.load(MODELS / f"model_{dice}{dice}_joker.onnx").graph
    arrays = {each.name: to_array(each) for each in graph.initializer}
    used = [arrays[name] for node in graph.node for name in node.input if name in arrays]
    return list(zip(used[::2], used[1::2], strict=True))
