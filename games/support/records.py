"""Stored JSON as typed records, which msgspec checks, and the stamp that says what a file is."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import msgspec

from ..errors import FormatError
from .numbers import fraction_from_text


class DamageError(FormatError):
    """Stored data that lacks a part, or has one of the wrong kind."""


def typed(data: Any, record: Any, strict: bool = True) -> Any:
    """`data` as a `record`, in which each `Fraction` is read from its text."""
    try:
        return msgspec.convert(data, record, strict=strict, dec_hook=_fraction)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise DamageError(str(error)) from None


def check_stamp(header: Mapping[str, Any], name: str, version_key: str, version: int) -> None:
    """Raises `ValueError` for a file of another kind, and `FormatError` for another version."""
    if header["format"] != name:
        raise ValueError(f"its format is {header['format']!r}")
    if header[version_key] != version:
        raise FormatError(
            f"its format has version {header[version_key]!r}, and this nashcheck reads up to "
            f"version {version}; upgrade nashcheck"
        )


def _fraction(kind: type, text: Any) -> Fraction:
    return fraction_from_text(msgspec.convert(text, str))
