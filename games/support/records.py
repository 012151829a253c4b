"""Stored JSON as typed records, which msgspec checks."""

from fractions import Fraction
from typing import Any

import msgspec

from ..errors import FormatError
from .numbers import fraction_from_text


class DamageError(FormatError):
    """Stored data that lacks a part, or has one of the wrong kind."""


def typed(data: Any, record: Any) -> Any:
    """`data` as a `record`, in which each `Fraction` is read from its text."""
    try:
        return msgspec.convert(data, record, dec_hook=_fraction)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise DamageError(str(error)) from None


def _fraction(kind: type, text: Any) -> Fraction:
    return fraction_from_text(msgspec.convert(text, str))
