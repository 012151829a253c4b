"""Writing files so that a crash or a full disk never damages what was there."""

import glob
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError

PathLike = str | os.PathLike[str]
# A saved match has this in the place where SQLite keeps an application's mark.
MATCH_MARK, _MARK_AT = b"nash", 68


def head_of(path: PathLike) -> bytes:
    """An ordinary file's first bytes. Whatever else is wrong is reported when it is read."""
    if os.path.isfile(path):  # Reading from a pipe would use it up.
        with suppress(OSError), open(path, "rb") as file:
            return file.read(200)
    return b""


def holds_match(path: PathLike) -> bool:
    return (head := head_of(path)).startswith(b"SQLite") and head.startswith(MATCH_MARK, _MARK_AT)


def check_writable(path: PathLike) -> None:
    """Refuse a destination before the long work whose result it is to hold."""
    target = Path(path).absolute()
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {Path(path).parent}")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"cannot write {path}: its folder is read-only")
    if holds_match(path):  # hours of work, perhaps
        raise InputError(f"{path} holds a match: go on with `match --resume {path}`, or delete it")


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is whole."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    draft = Path(f"{_draft_start(target)}{os.getpid()}-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: PathLike, text: str | Iterable[str]) -> None:
    """Text that comes in pieces is never held whole."""
    with atomic_write(path) as file:
        for piece in [text] if isinstance(text, str) else text:
            file.write(piece.encode("utf-8", errors="replace"))


def drafts_pattern(path: PathLike, writer: int | str = "[0-9]*") -> str:
    """What a process, by default any, leaves beside `path` if it is killed while writing it."""
    return f"{glob.escape(_draft_start(path))}{writer}-{'[0-9a-f]' * 8}.part"


def remove_drafts(path: PathLike) -> None:
    for draft in glob.glob(drafts_pattern(path)):
        Path(draft).unlink(missing_ok=True)


def _draft_start(path: PathLike) -> str:
    target = Path(os.path.realpath(path))
    # A name may have 255 bytes, and a character four.
    return str(target.with_name(f".{target.name[:50]}."))
