"""Numbers as text, with no more digits than the bounds support."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from fractions import Fraction

from ..numbers import fraction_text

_MOST_DIGITS = 10
_LONGEST_FRACTION = 40
_WIDE = Context(prec=700)


def _last_place(lower: float, upper: float, finer: int) -> int:
    """The power of ten of the last digit to show: that of the gap, then `finer` more."""
    size = max(abs(lower), abs(upper))
    finest = math.floor(math.log10(size)) + 1 - _MOST_DIGITS if size else 0
    if upper <= lower:
        return finest
    return max(finest, math.ceil(math.log10(upper - lower)) - finer)


def _rounded(number: float, place: int, rounding: str) -> str:
    rounded = Decimal(number).quantize(Decimal(1).scaleb(place), rounding, _WIDE)
    if rounded == 0:
        return f"{abs(rounded):f}" if -_MOST_DIGITS <= place <= 0 else "0"
    return f"{rounded:f}" if -6 <= rounded.adjusted() < 15 and place <= 0 else f"{rounded:e}"


def bounds_text(lower: float, upper: float) -> tuple[str, str]:
    """Both bounds, rounded outward so that they are true as printed."""
    place = _last_place(lower, upper, finer=2)
    return _rounded(lower, place, ROUND_FLOOR), _rounded(upper, place, ROUND_CEILING)


def interval_text(lower: float, upper: float) -> str:
    return "[{}, {}]".format(*bounds_text(lower, upper))


def value_text(value: float, lower: float, upper: float) -> str:
    """A value to the digits that the gap supports, or one more to stay within the bounds."""
    least, greatest = map(Decimal, bounds_text(lower, upper))
    texts = [_rounded(value, _last_place(lower, upper, n), ROUND_HALF_EVEN) for n in range(3)]
    return next((text for text in texts if least <= Decimal(text) <= greatest), texts[-1])


def short_fraction(fraction: Fraction) -> str:
    """For the terminal only: a very long fraction keeps its ends, and tells its length."""
    text = fraction_text(fraction)
    if len(text) <= _LONGEST_FRACTION:
        return text
    parts = text.split("/")
    shortened = "/".join(p if len(p) <= 14 else f"{p[:6]}...{p[-4:]}" for p in parts)
    return f"{shortened} ({'/'.join(str(len(p.lstrip('-'))) for p in parts)} digits)"


def gap_text(gap: float) -> str:
    """Two digits, rounded up."""
    if gap == 0:
        return "0"
    return f"{float(Context(prec=2, rounding=ROUND_CEILING).create_decimal(str(gap))):.1e}"


def seconds_text(seconds: float) -> str:
    places = 0 if seconds >= 100 else 2 - math.floor(math.log10(max(seconds, 0.01)))
    return f"{seconds:.{places}f}"
