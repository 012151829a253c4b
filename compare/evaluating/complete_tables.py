"""A short cut for the policies that a training loop hands over: every infoset, spelt as ours are.

It is some 50 times as fast as `load_policy`, which gets every other table and names its faults.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import chain, repeat
from numbers import Integral
from typing import Any

import numpy as np

from nashcheck.games.game import Game
from nashcheck.games.policy.asking.form import MOST_INFOSETS_KEPT
from nashcheck.games.policy.batches.batch import BatchRows
from nashcheck.games.policy.openspiel import infoset_states, mix_at, tree_of
from nashcheck.games.strategy import Strategy
from nashcheck.support.errors import PolicyError

from .forms import all_infosets

# From some of a player's infosets to their probabilities, end to end.
_Reader = Callable[[BatchRows], np.ndarray]
_PLAIN_NUMBERS = float | int | np.floating | np.integer


class _IrregularError(PolicyError):
    """The table needs the full reader."""


def read_complete_table(game: Game, source: Any) -> list[Strategy]:
    """Both strategies; or none, unless the source is so regular that there is nothing to tell."""
    if max(game.size.infosets) > MOST_INFOSETS_KEPT:
        return []
    try:
        readers = enumerate(_readers(game, source))
        return [all_infosets(game).strategy(game, player, read) for player, read in readers]
    except PolicyError:
        return []


def _readers(game: Game, source: Any) -> list[_Reader]:
    """One for each player, if the source is of a kind and a size that may be complete."""
    counts = game.size.infosets
    if game.openspiel and hasattr(source, "policy_table"):
        source = source.policy_table()
    if isinstance(source, dict) and len(source) == sum(counts):
        return [partial(_from_mixes, source)] * 2
    if isinstance(source, list | tuple) and all(isinstance(each, dict) for each in source):
        fits = tuple(map(len, source)) == counts
        return [partial(_from_mixes, each) for each in source] if fits else []
    is_tabular = type(source).__name__ == "TabularPolicy" and hasattr(source, "state_lookup")
    if is_tabular and len(source.state_lookup) == sum(counts):
        return [partial(_from_array, source)] * 2
    is_sequential = game.openspiel and "turn_based" not in game.openspiel
    is_native = type(source).__module__ == "pyspiel" and hasattr(source, "action_probabilities")
    if is_sequential and is_native and not tree_of(game).by_tensor:
        return [partial(_from_states, source, own) for own in infoset_states(game)]
    return []


def _from_mixes(mixes: Mapping[str, Any], rows: BatchRows) -> np.ndarray:
    """Each mix is a dictionary, or pairs of an action and its probability."""
    listed = _entries(mixes, rows)
    if not hasattr(listed[0], "keys"):
        return _in_order(listed, rows, by_id=True)
    # Numbers in a dictionary might be labels, if the game has labels that are numbers.
    has_numbers = isinstance(next(iter(listed[0].keys()), ""), Integral)
    return _in_order(listed, rows, by_id=has_numbers and not any(map(str.isdigit, rows.actions)))


def _from_states(policy: Any, states: Mapping[str, Any], rows: BatchRows) -> np.ndarray:
    listed = [mix_at(policy, None, state, rows.player) for state in _entries(states, rows)]
    return _in_order(listed, rows, by_id=True)


def _from_array(policy: Any, rows: BatchRows) -> np.ndarray:
    chosen = _entries(policy.state_lookup, rows)
    return rows.ask(lambda batch: policy.action_probability_array[chosen])


def _entries(by_infoset: Mapping[str, Any], rows: BatchRows) -> list[Any]:
    if not all(map(by_infoset.__contains__, rows.infosets)):
        raise _IrregularError
    return [by_infoset[name] for name in rows.infosets]


def _in_order(listed: Sequence[Any], rows: BatchRows, by_id: bool) -> np.ndarray:
    """The probabilities of these mixes, with 0 for an action that one leaves out."""
    if by_id and not rows.has_ids:
        raise _IrregularError
    try:
        mixes, counts = [dict(mix) for mix in listed], [len(mix) for mix in listed]
    except (TypeError, ValueError):
        raise _IrregularError from None
    mix_of_each_action = chain.from_iterable(map(repeat, mixes, rows.widths.tolist()))
    numbers = [*map(dict.get, mix_of_each_action, rows.keys[by_id])]
    if not all(issubclass(kind, _PLAIN_NUMBERS | None) for kind in set(map(type, numbers))):
        raise _IrregularError
    if left_out := numbers.count(None):
        numbers = [0 if number is None else number for number in numbers]
    if sum(counts) != len(numbers) - left_out:  # an unknown action, or one named twice
        raise _IrregularError
    given = np.array(numbers)
    if given.dtype.kind not in "fi" or not rows.are_mixes(given):
        raise _IrregularError
    return given
