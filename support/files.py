"""The one owner of every write: what it may replace, and that a crash damages nothing.

docs/formats.md has the rules, under "What an output may replace".
"""

import glob
import os
import secrets
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NoReturn

from .errors import InputError, KeptError, WriteError
from .file_kinds import MATCH, FileKind, PathLike, kind_of

_forced = ContextVar("forced", default=False)
# What each command now running has read. Not a context variable, as games load in a thread.
_inputs: list[set[Path]] = []


@dataclass(frozen=True)
class Output:
    path: PathLike
    kind: FileKind
    # False where nashcheck chose the name, and so the user may not expect a write there.
    named: bool = True
    # True where the file is earlier work, which was read and is being carried further.
    continued: bool = False
    force: bool = False

    @property
    def forced(self) -> bool:
        return self.force or _forced.get()


@contextmanager
def forcing(force: bool = True) -> Iterator[None]:
    """With `force`, writes in the block replace anything but an input."""
    token = _forced.set(force or _forced.get())
    try:
        yield
    finally:
        _forced.reset(token)


@contextmanager
def guarding_inputs() -> Iterator[None]:
    """No write in the block replaces a file that was read in it."""
    _inputs.append(set())
    try:
        yield
    finally:
        _inputs.pop()


def note_input(path: PathLike) -> None:
    for read in _inputs:
        read.add(Path(path).absolute())


def check_outputs(outputs: Iterable[Output]) -> None:
    """Refuse what cannot be written, before the long work whose results it is to hold."""
    taken: dict[str, Output] = {}
    for output in outputs:
        earlier = taken.setdefault(os.path.realpath(output.path), output)
        if earlier is not output:
            raise WriteError(f"cannot write {output.path} twice: give each output its own name")
        check_output(output)


def check_output(output: Output) -> None:
    path, kind = output.path, output.kind
    check_place(path)
    if not os.path.exists(path):
        return
    if _is_input(path) and not output.continued:
        raise KeptError(f"cannot write {path}: it is an input of this command. Name another file")
    if output.forced:
        return
    # The mode counts even for root, and even though a rename would get round it.
    if not (os.stat(path).st_mode & 0o222 and os.access(path, os.W_OK)):
        refuse(path, "it is read-only")
    if output.continued:
        return
    found = kind_of(path)
    if found == MATCH:  # hours of work, perhaps
        refuse(path, f"it holds a match, which `match --resume {path}` goes on with")
    if found == kind or os.path.getsize(path) == 0:
        return
    if not output.named:
        refuse(path, "it was not named, and holds something that nashcheck did not put there")
    if found is not None:
        refuse(path, f"it holds {found.noun}, not {kind.noun}")
    if not kind.replaces_unknown:
        refuse(path, f"it does not hold {kind.noun} that nashcheck wrote")


def check_place(path: PathLike) -> None:
    """That a file can be made there at all."""
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {Path(path).parent}")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"cannot write {path}: it is not an ordinary file")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"cannot write {path}: its folder is read-only")


def refuse(path: PathLike, cause: str, error: type[KeptError] = KeptError) -> NoReturn:
    advice = "Name another file, or replace it with --force (in Python, force=True)"
    raise error(f"{path} is kept: {cause}. {advice}")


def is_same_file(path: PathLike, other: PathLike | None) -> bool:
    """Links count, and a file need not exist yet."""
    if other is None:
        return False
    if os.path.exists(path) and os.path.exists(other):
        return os.path.samefile(path, other)
    return os.path.realpath(path) == os.path.realpath(other)


def _is_input(path: PathLike) -> bool:
    return any(is_same_file(path, each) for read in _inputs for each in list(read))


@contextmanager
def atomic_write(output: Output) -> Iterator[BinaryIO]:
    """A binary file that takes the output's place only once it is whole."""
    check_output(output)
    target = Path(os.path.realpath(output.path))
    draft = Path(f"{_draft_start(target)}{os.getpid()}-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError, PermissionError):  # A private file stays private.
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        kept = ". The earlier file is as it was" if os.path.exists(target) else ""
        raise WriteError(f"cannot write {output.path}: {error.strerror or error}{kept}") from error
    finally:
        draft.unlink(missing_ok=True)


def write_text(output: Output, text: str | Iterable[str]) -> None:
    """Text that comes in pieces is never held whole."""
    with atomic_write(output) as file:
        for piece in [text] if isinstance(text, str) else text:
            file.write(piece.encode("utf-8", errors="replace"))


def append_text(output: Output, text: str) -> None:
    """Adds all of the text to the file's end, or none of it."""
    check_output(output)
    data = text.encode()
    try:
        with open(output.path, "ab", buffering=0) as file:
            size = file.tell()
            if file.write(data) != len(data):
                file.truncate(size)
                raise WriteError(f"cannot write {output.path}: there is no room for more")
            os.fsync(file.fileno())
    except OSError as error:
        raise WriteError(f"cannot write {output.path}: {error.strerror or error}") from error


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
