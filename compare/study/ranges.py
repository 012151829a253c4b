"""Ranges in a name, written as in a shell: `sides={1..6},rule={normal,joker}`."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence

from nashcheck.games.errors import InputError, TooLargeError

MOST_RUNS = 100_000

_BRACES = re.compile(r"\{([^{}]*)\}")
_SPAN = re.compile(r"\s*(-?[0-9]{1,9})\s*\.\.\s*(-?[0-9]{1,9})\s*")

# Which range of the name, and which of its values.
Pick = tuple[int, str]


def expand(pattern: str) -> Iterator[tuple[str, frozenset[Pick]]]:
    """Each name that the pattern stands for, with the values that make it."""
    pieces = _BRACES.split(pattern)
    between, ranges = pieces[::2], [_values(text) for text in pieces[1::2]]
    if any(brace in text for text in between for brace in "{}"):
        raise InputError(f"the braces of {pattern!r} do not pair up, or lie within each other")
    if (count := math.prod(map(len, ranges))) > MOST_RUNS:
        raise TooLargeError(f"{pattern!r} stands for {count:,} names; the limit is {MOST_RUNS:,}")
    for picked in itertools.product(*ranges):
        values = [str(value) for value in picked]
        name = "".join(a + b for a, b in zip(between, [*values, ""], strict=True))
        yield name, frozenset(enumerate(values))


def _values(text: str) -> Sequence[int | str]:
    if span := _SPAN.fullmatch(text):
        first, last = int(span[1]), int(span[2])
        step = 1 if first <= last else -1
        return range(first, last + step, step)
    return [value.strip() for value in text.split(",")]
