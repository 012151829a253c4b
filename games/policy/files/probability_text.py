"""Probabilities as text, in both directions."""

from fractions import Fraction

from nashcheck.support.errors import NumberError
from nashcheck.support.numbers import Number, fraction_from_text, fraction_text
from nashcheck.support.tables.numerals import parse_number

_LONG_FRACTION = 100


def probability_of(text: str) -> Number:
    """A decimal is read as a float, and anything else exactly. A comma is a decimal mark."""
    try:
        if "/" in text and len(text) > _LONG_FRACTION:
            # A certificate's fractions may be longer than any number that people type.
            if 0 <= (fraction := fraction_from_text(text)) <= 1:
                return fraction
        elif "_" not in text and 0 < (number := float(text)) < 1:
            return number
    except ValueError:
        pass
    if not text:
        raise NumberError("a probability is missing")
    return parse_number(text, decimal=".,")


def as_written(probability: Number) -> int | float | str:
    """A fraction becomes text, so that it stays exact."""
    if isinstance(probability, Fraction):
        return fraction_text(probability) if probability.denominator > 1 else int(probability)
    return probability
