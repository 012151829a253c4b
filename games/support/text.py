"""Text files, however they were saved."""

import math
import stat
from pathlib import Path

from charset_normalizer import from_bytes

from ..errors import FormatError, InputError, TooLargeError
from .files import PathLike

MAX_FILE_BYTES = 500_000_000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "utf_16_le", "utf_16_be"]
_CHUNK = 1 << 20
_MOST_QUOTED = 40


def read_bytes(path: PathLike, max_bytes: int = MAX_FILE_BYTES, hint: str = "") -> bytes:
    """A file's bytes. One past `max_bytes` is refused unread, with `hint` on how to go on."""
    too_large = f"{path} is larger than the limit of {max_bytes:,} bytes. {hint}".strip()
    try:
        status = Path(path).stat()
        if stat.S_ISDIR(status.st_mode):
            raise IsADirectoryError(0, "it is a folder")
        chunks: list[bytes] = []
        size = status.st_size
        with Path(path).open("rb") as file:
            # A pipe does not tell its size beforehand.
            while size <= max_bytes and (chunk := file.read(_CHUNK)):
                chunks.append(chunk)
                size = max(size, (len(chunks) - 1) * _CHUNK + len(chunk))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if size > max_bytes:
        raise TooLargeError(too_large)
    return b"".join(chunks)


def read_text(path: PathLike, max_bytes: int = MAX_FILE_BYTES, hint: str = "") -> str:
    return decode(read_bytes(path, max_bytes, hint), str(path))


def decode(data: bytes, name: str) -> str:
    """UTF-8, UTF-16, UTF-32 or Latin-1 as text with no byte-order mark and only `\\n` line ends."""
    # A table is no prose. By its likeness to prose alone, valid UTF-8 often loses to Latin-1.
    found = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    ordered = sorted(found, key=lambda each: (each.encoding != "utf_8", each.encoding != "cp1252"))
    texts = (str(match).lstrip("\ufeff").rstrip("\x1a\0") for match in ordered)
    if (text := next((text for text in texts if "\0" not in text), None)) is None:
        raise FormatError(f"{name} is not a text file")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def quoted(text: str) -> str:
    """A user's text for a message: short, and with no control character."""
    return repr(text if len(text) <= _MOST_QUOTED else text[:_MOST_QUOTED] + "...")
