"""A function's answer that has labels, such as a data frame, put in the order of its batch."""

from collections import Counter
from collections.abc import Sequence
from numbers import Integral
from typing import Any, Protocol

import numpy as np

from nashcheck.support.errors import PolicyError
from nashcheck.support.foreign import is_unlabelled, plain_data
from nashcheck.support.options import unknown


class _Batch(Protocol):
    """What the function was asked, as `batch.BatchRows` has it."""

    shape: tuple[int, int]
    actions: tuple[str, ...]
    infosets: Sequence[str]
    hands: Sequence[str] | None
    has_ids: bool


def frame_of(answer: Any, rows: _Batch) -> Any:
    """The answer as a pandas frame; None if it has no labels."""
    if hasattr(answer, "to_pandas"):
        answer = answer.to_pandas()
    if hasattr(answer, "columns"):
        return answer
    mixes = [answer] if rows.shape[0] == 1 and hasattr(answer, "keys") else answer
    if not (isinstance(mixes, list | tuple) and any(hasattr(mix, "keys") for mix in mixes)):
        return None
    import pandas as pd

    frame = pd.DataFrame([pd.Series(plain_data(mix, (dict,))) for mix in mixes])
    names = [getattr(mix, "name", None) for mix in mixes]
    return frame.set_axis(names) if set(names) == set(rows.infosets) else frame


def in_order(frame: Any, rows: _Batch) -> np.ndarray:
    """An action that has no column, or an empty cell, has the probability 0."""
    columns, chosen = _columns(list(frame.columns), rows), _rows(frame, rows)
    cells = frame.iloc[chosen].to_numpy(dtype=np.float64, na_value=np.nan)
    table = np.zeros((len(cells), rows.shape[1]))
    table[:, columns] = np.where(np.isnan(cells), 0, cells)
    return table


def _columns(labels: list[Any], rows: _Batch) -> list[int]:
    """Each label's column: it is an action, or the number of one."""
    names, every = [*map(str, labels)], list(range(rows.shape[1]))
    are_numbers = all(isinstance(label, Integral) for label in labels)
    if names == list(rows.actions) and not are_numbers:
        return every
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise PolicyError(f"the policy's frame has the column {twice[0]!r} twice")
    counts, numbers = Counter(rows.actions), {str(column): column for column in every}
    actions = {action: column for column, action in enumerate(rows.actions) if counts[action] == 1}
    by_label, by_number = (
        [known[name] for name in names] if known.keys() >= set(names) else None
        for known in (actions, numbers)
    )
    if not (rows.has_ids or len(names) == len(every)):
        by_number = None
    if are_numbers and by_label and by_number and by_label != by_number:
        raise PolicyError(
            f"the columns {', '.join(names)} of the policy's frame may be actions or positions. "
            "Name them with the strings of batch.actions"
        )
    if not (columns := by_label or by_number):
        stranger = next((name for name in names if name not in actions), "")
        raise PolicyError(
            f"the policy's frame has the {unknown('action', stranger, actions)} "
            "If its columns are in the order of batch.actions, return frame.to_numpy()"
        )
    return columns


def _rows(frame: Any, rows: _Batch) -> list[int] | slice:
    """The frame's row for each of the batch's. The index holds infosets or hands, or is a count."""
    if is_unlabelled(frame):
        return slice(None)
    labels, count = list(frame.index), list(range(len(frame)))
    names = [*map(str, labels)]
    place = {name: row for row, name in enumerate(names)}
    for wanted in filter(None, (rows.infosets, rows.hands)):
        if names == list(wanted):
            return slice(None)
        if len(place) == len(names) and place.keys() >= set(wanted):
            return [place[name] for name in wanted]
    # Numbers from a larger table say nothing, but a shuffled count may be the batch's own rows.
    are_numbers = all(isinstance(label, Integral) for label in labels)
    if are_numbers and (labels == count or sorted(labels) != count):
        return slice(None)
    lacking = next((name for name in rows.infosets if names.count(name) != 1), rows.infosets[0])
    raise PolicyError(
        f"the index of the policy's frame does not hold the infoset {lacking!r} once. Index it by "
        "batch.infosets; or, if its rows are in that order, return frame.reset_index(drop=True)"
    )
