"""The ZIP file that holds a saved solution: one JSON header, and NumPy arrays."""

import lzma
import math
import mmap
import struct
import tokenize
import zipfile
import zlib
from typing import IO, Any

import numpy as np

from nashcheck.support.records import DamageError

HEADER = "solution.json"
# What zipfile, its decompressors, json and NumPy raise on bytes that they cannot read.
UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError, RuntimeError),
    *(tokenize.TokenError, SyntaxError, ValueError, LookupError, TypeError, OverflowError),
)
# Before a member's data lie a header that ends with two lengths, its name, and its extra fields.
_LOCAL_HEADER, _FIELD, _ZIP64_FIELD = struct.Struct("<26xHH"), struct.Struct("<HH"), 20
_PADDING_FIELD, _ALIGNMENT = 0xD935, 64


def write_array(archive: zipfile.ZipFile, name: str | zipfile.ZipInfo, array: np.ndarray) -> None:
    """Under a plain name it is compressed, and under a new `ZipInfo` it is not."""
    with archive.open(name, "w", force_zip64=True) as member:
        np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)


def write_mappable(archive: zipfile.ZipFile, name: str, array: np.ndarray) -> None:
    """Uncompressed, and padded to start where `mapped_array` can use it as it lies."""
    entry = zipfile.ZipInfo(name)
    assert archive.fp
    header = _LOCAL_HEADER.size + len(name.encode()) + _ZIP64_FIELD + _FIELD.size
    padding = -(archive.fp.tell() + header) % _ALIGNMENT
    entry.extra = _FIELD.pack(_PADDING_FIELD, padding) + bytes(padding)
    write_array(archive, entry, array)


def mapped_array(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> np.ndarray:
    """A flat array whose parts are read as they are used, if it is stored for that; else as usual.

    Its checksum is then not looked at.
    """
    if entry.compress_type != zipfile.ZIP_STORED:
        return read_array(archive, entry)
    with archive.open(entry) as member:
        shape, dtype = _checked_header(member, entry)
        skipped = member.tell()
    file: Any = archive.fp
    file.seek(entry.header_offset)
    names = sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size)))
    start = file.tell() + names + skipped
    if start % _ALIGNMENT or len(shape) != 1 or dtype.kind != "u":
        return read_array(archive, entry)
    whole = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return np.frombuffer(whole, dtype, shape[0], start)


def read_array(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> np.ndarray:
    with archive.open(entry) as member:
        _checked_header(member, entry)
        member.seek(0)
        return np.lib.format.read_array(member, allow_pickle=False)


def _checked_header(member: IO[bytes], entry: zipfile.ZipInfo) -> tuple[tuple[int, ...], np.dtype]:
    np.lib.format.read_magic(member)
    shape, _, dtype = np.lib.format.read_array_header_1_0(member)
    # NumPy takes the memory that the header asks for before it reads any data.
    if math.prod(shape) * dtype.itemsize != entry.file_size - member.tell():
        raise DamageError(f"{entry.filename} has the wrong length")
    return shape, dtype
