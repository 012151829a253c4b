"""Text files, however they were saved."""

import codecs
import stat
from pathlib import Path

from ..errors import FormatError, InputError, TooLargeError
from .files import PathLike

MAX_FILE_BYTES = 500_000_000

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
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
    if wide := _wide_encoding(data):
        try:
            text = data.decode(wide)
        except UnicodeDecodeError as error:
            raise FormatError(f"{name} is not text: byte {error.start} is not {wide}") from None
    else:
        text = _narrow_text(data.removeprefix(codecs.BOM_UTF8))
    text = text.lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        raise FormatError(f"{name} is not a text file")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def quoted(text: str) -> str:
    """A user's text for a message: short, and with no control character."""
    return repr(text if len(text) <= _MOST_QUOTED else text[:_MOST_QUOTED] + "...")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:400]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 and min(even, odd) <= len(head) // 40:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _narrow_text(data: bytes) -> str:
    # What Windows calls Latin-1 is cp1252, which also has the en dash and curly quotes.
    for encoding in ("utf-8", "cp1252"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode("latin-1")
