"""Text files, however they were saved; and users' text and objects in messages."""

import math
import os
import reprlib
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from ..errors import FormatError, InputError, TooLargeError
from .files import PathLike

MAX_FILE_BYTES = 500_000_000

_ENCODINGS = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_MOST_QUOTED = 40


def read_bytes(path: PathLike, max_bytes: int = MAX_FILE_BYTES, hint: str = "") -> bytes:
    """A file's bytes. One past `max_bytes` is refused unread, with `hint` on how to go on."""
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # 0 for a pipe, which must be read to know
            data = b"" if size > max_bytes else file.read((size or max_bytes) + 1)
    except (OSError, ValueError) as error:
        cause = "it is a folder" if os.path.isdir(path) else getattr(error, "strerror", error)
        raise InputError(f"cannot read {path}: {cause}") from None
    if max(size, len(data)) > max_bytes:
        raise TooLargeError(f"{path} is larger than the limit of {max_bytes:,} bytes. {hint}")
    return data


def read_text(path: PathLike, max_bytes: int = MAX_FILE_BYTES, hint: str = "") -> str:
    return decode(read_bytes(path, max_bytes, hint), str(path))


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16, UTF-32 or Latin-1 as text with no byte-order mark and only `\\n` line ends."""
    # The first three win wherever they fit: likeness to prose garbles one small table in 25.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    ordered = sorted(matches, key=lambda match: min(_ENCODINGS.index(match.encoding), 3))
    texts = (str(match).lstrip("\ufeff").rstrip("\x1a\0") for match in ordered)
    if (text := next((text for text in texts if "\0" not in text), None)) is None:
        raise FormatError(f"{name} is not a text file")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def quoted(text: str) -> str:
    """A user's text for a message: short, and with no control character."""
    return repr(text if len(text) <= _MOST_QUOTED else text[:_MOST_QUOTED] + "...")


def state_text(state: Any) -> str:
    """A user's state for a message: short, whatever it holds."""
    short = reprlib.Repr()
    short.maxlevel, short.maxstring, short.maxother = 3, 60, 100
    try:
        return short.repr(state)[:200]
    except ValueError:
        return f"<{type(state).__name__}>"
