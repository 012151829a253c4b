"""The name and version with which a stored file says what it is."""

from collections.abc import Mapping
from typing import Any

from ..errors import FormatError


def check_stamp(header: Mapping[str, Any], name: str, version_key: str, version: int) -> None:
    """Raises `ValueError` for a file of another kind, and `FormatError` for another version."""
    if header["format"] != name:
        raise ValueError(f"its format is {header['format']!r}")
    if header[version_key] != version:
        raise FormatError(
            f"its format has version {header[version_key]!r}, and this nashcheck reads up to "
            f"version {version}; upgrade nashcheck"
        )
