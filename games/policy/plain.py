"""A short cut for the policies that a training loop hands over: whole tables, spelt as ours are."""

from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from ..game import Game
from ..strategy import Strategy
from .batch import Rows
from .layout import MOST_INFOSETS_KEPT, layout_of


def plain_strategies(game: Game, source: Any) -> list[Strategy]:
    """Both strategies; or none, unless the source is so plain that there is nothing to tell."""
    counts = game.size.infosets
    if max(counts) > MOST_INFOSETS_KEPT:
        return []
    if game.openspiel and hasattr(source, "policy_table"):
        source = source.policy_table()
    if isinstance(source, dict) and len(source) == sum(counts):
        answers = [partial(_from_mixes, source)] * 2
    elif isinstance(source, list | tuple) and counts == tuple(
        isinstance(each, dict) and len(each) for each in source
    ):
        answers = [partial(_from_mixes, each) for each in source]
    elif type(source).__name__ == "TabularPolicy" and sum(counts) == len(
        getattr(source, "state_lookup", ())
    ):
        answers = [partial(_from_array, source)] * 2
    else:
        return []
    # Whatever is amiss, the full reader finds it again and names it.
    with suppress(LookupError, TypeError, ValueError):
        return [layout_of(game).strategy(game, player, answers[player]) for player in (0, 1)]
    return []


def _from_mixes(mixes: dict[str, Any], rows: Rows) -> np.ndarray:
    """Each mix is a dictionary, or pairs of an action and its probability."""
    listed = [mixes[name] for name in rows.infosets]
    if isinstance(listed[0], dict):
        keys, numbers = [*chain(*listed)], [*chain(*map(dict.values, listed))]
    else:
        keys, numbers = map(list, zip(*chain(*listed), strict=True))
    given, whole = np.array(numbers), [*map(len, listed)] == rows.widths.tolist()
    if not (whole and keys in rows.keys and given.dtype.kind in "fi" and rows.are_mixes(given)):
        raise ValueError
    return given


def _from_array(policy: Any, rows: Rows) -> np.ndarray:
    chosen = [policy.state_lookup[name] for name in rows.infosets]
    return rows.ask(lambda batch: policy.action_probability_array[chosen])
