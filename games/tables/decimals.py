"""A block of plain decimals, read by NumPy. Each becomes a fraction only when that is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..support.numbers import LARGEST_NUMBER, Numbers
from .numerals import Exact, plain_number

_LONGEST, _CHARACTERS = 40, b"0123456789.+-eE"


@dataclass(frozen=True, eq=False)
class _Decimals(Sequence[Exact]):
    texts: list[str]
    floats: np.ndarray

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: Any) -> Any:
        return plain_number(self.texts[index])

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        return self.floats.copy() if dtype == np.float64 else np.array([*self], dtype)


def plain_decimals(cells: list[str], height: int) -> Numbers | None:
    """None unless each cell is a number such as `-1.5e3`."""
    if "".join(cells).encode().translate(None, _CHARACTERS) or max(map(len, cells)) > _LONGEST:
        return None
    texts = np.array(["0", *cells], dtype=object)
    try:
        floats, first, codes = np.unique(texts.astype(float), True, True)
        # Decimals that share a float, such as 1 and 1.0, are nearly always the same number.
        differ = texts != (twins := texts[first[codes]])
        pairs = set(zip(texts[differ], twins[differ], strict=True))
        same = all(plain_number(text) == plain_number(twin) for text, twin in pairs)
    except ValueError:
        return None
    # Values are numbered as they appear, since a game's fingerprint depends on that.
    order = np.argsort(first)
    grid = np.argsort(order).astype(np.int32)[codes[1:]].reshape(height, -1)
    values = _Decimals(texts[first[order]].tolist(), floats[order])
    return Numbers(grid, values) if same and np.abs(floats).max() < LARGEST_NUMBER else None
