"""A state game as the kernels read it: one record for each state, and each player's views."""

from typing import NamedTuple

import numpy as np

from nashcheck.games.state.graph import StateGraph
from nashcheck.support.arrays import read_only
from nashcheck.support.jit import walk

# All that a walk asks of a state lies in one line of the cache. `hope[p]` is the position, among
# the payoffs, of the best that player `p` can still get.
STATE = np.dtype([("first", "i4"), ("seen", "i4"), ("kind", "i4"), ("hope", "i4", 2)])
# A set of symmetries is the bits of one integer. Bit 0 is the identity.
_MOST_SYMMETRIES = 62


class Rules(NamedTuple):
    states: np.ndarray
    child: np.ndarray
    payoffs: np.ndarray  # a row for each player: their own, in units of the largest
    first_outcome: np.ndarray
    chances: np.ndarray


class Views(NamedTuple):
    """One player's. A *move* is a position among the moves of its view."""

    first_action: np.ndarray
    # With a column for each symmetry: the image of each view, and of each view's moves.
    view_image: np.ndarray
    move_image: np.ndarray


def rules_of(game: StateGraph) -> Rules:
    states = np.empty(len(game.kind), STATE)
    states["first"], states["seen"], states["kind"] = game.first_child[:-1], game.view, game.kind
    states["hope"][:, 1], states["hope"][:, 0] = game.extremes
    payoffs = game.payoff_array(False) / game.payoff_scale
    return Rules(
        states,
        _read_only(game.child, np.int32),
        np.array([payoffs, -payoffs]),
        _read_only(game.first_outcome, np.int64),
        _read_only(game.chance_array(False), np.float64),
    )


def _read_only(array: np.ndarray, dtype: type) -> np.ndarray:
    """numba would compile the kernels once more for an array of another kind."""
    return read_only(np.ascontiguousarray(array, dtype).view())


def views_of(game: StateGraph) -> tuple[Views, Views]:
    group = list(game.symmetries)
    while len(group) >= _MOST_SYMMETRIES:
        group = _subgroup(group)
    return _views(game, 0, group), _views(game, 1, group)


def _subgroup(group: list) -> list:
    """Those symmetries that leave alone the first move that any of them changes."""
    images = np.array([np.concatenate(symmetry.move) for symmetry in group])
    unchanged = np.concatenate([np.arange(len(moves)) for moves in group[0].move]) == images
    fixes = unchanged[:, np.argmin(unchanged.all(axis=0))]
    return [symmetry for symmetry, fixed in zip(group, fixes, strict=True) if fixed]


def _views(game: StateGraph, player: int, group: list) -> Views:
    first = np.array(game.views[player].first_action, np.int64)
    widths = np.diff(first)
    views = [np.arange(len(widths)), *(symmetry.view[player] for symmetry in group)]
    actions = [np.arange(first[-1]), *(symmetry.move[player] for symmetry in group)]
    moves = [a - np.repeat(first[v], widths) for v, a in zip(views, actions, strict=True)]
    return Views(first, np.stack(views, 1, dtype=np.int32), np.stack(moves, 1, dtype=np.int32))


def first_guesses(game: StateGraph, rules: Rules, views: tuple[Views, Views]) -> list[np.ndarray]:
    """For each player and view, the move that does best if both play at random from then on."""
    worth = np.zeros(len(rules.states), np.float32)
    scores = tuple(np.zeros(each.first_action[-1], np.float32) for each in views)
    first_actions = tuple(each.first_action for each in views)
    for layer in reversed(game.layers):
        _score_moves(rules, _read_only(layer, np.int32), first_actions, worth, scores)
    guesses = [np.zeros(len(first) - 1, np.int32) for first in first_actions]
    for first, score, guess in zip(first_actions, scores, guesses, strict=True):
        _pick_best(first, score, guess)
    return guesses


@walk
def _score_moves(
    rules: Rules, layer: np.ndarray, first_actions: tuple, worth: np.ndarray, scores: tuple
) -> None:
    for number in layer:
        state = rules.states[number]
        moved = state.kind == 0 or state.kind == 1
        first = first_actions[state.kind] if moved else rules.first_outcome
        start, count = first[state.seen], first[state.seen + 1] - first[state.seen]
        total = 0.0
        for move in range(count):
            child = rules.child[state.first + move]
            value = rules.payoffs[0, ~child] if child < 0 else worth[child]
            if moved:
                scores[state.kind][start + move] += -value if state.kind else value
                total += value / count
            else:
                total += value * rules.chances[start + move]
        worth[number] = total


@walk
def _pick_best(first: np.ndarray, scores: np.ndarray, best: np.ndarray) -> None:
    for view in range(len(best)):
        for move in range(first[view + 1] - first[view]):
            if scores[first[view] + move] > scores[first[view] + best[view]]:
                best[view] = move
