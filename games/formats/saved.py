"""The game and the strategies of a saved solution. Its run is for the solvers to read."""

import json
import os
import stat
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NoReturn

from nashcheck.support.errors import FormatError, InputError, TooLargeError
from nashcheck.support.file_kinds import SOLUTION, head_of
from nashcheck.support.files import PathLike, note_input
from nashcheck.support.limits import SHARE_OF_FREE_MEMORY
from nashcheck.support.machine import free_bytes
from nashcheck.support.records import DamageError, StoredRecord, check_stamp, typed

from ..game import Game
from ..strategy import Profile
from .archive import HEADER, UNREADABLE, mapped_array, read_array
from .packing import CUTS, Arrays, unpack_game, unpack_strategy

FORMAT = "nashcheck-solution"
# A file has version 2 only if it holds a compact strategy.
VERSION = 2
# Up to so many bytes, a strategy is always read whole, and held against its checksum.
_MOST_READ = 2**22
PLAYERS = ("player0", "player1")
STATE = "state/"  # the folder that only a run that resumes reads


@dataclass(frozen=True)
class _Header(StoredRecord):
    game: dict[str, Any]


class _Folder(Arrays):
    def __missing__(self, name: str) -> NoReturn:
        raise DamageError(f"it lacks the array {name!r}")


def is_solution_file(path: PathLike) -> bool:
    """Whether a file is meant as a saved solution, sound or damaged."""
    head = head_of(path)
    if str(path).lower().endswith(".solution") or SOLUTION.fits(head):
        return True
    if not head:
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return HEADER in archive.namelist()
    except (OSError, *UNREADABLE):
        return False


def read_saved(path: PathLike, mapped: bool = False) -> tuple[Any, Game, Profile]:
    """The whole header, the game and the strategies. `mapped` leaves large ones in the file."""
    with reading(path):
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise FormatError("a saved solution must be an ordinary file")
        note_input(path)
        header, folders = _unzipped(path, mapped)
        game = unpack_game(typed(header, _Header).game, folders["game"])
        first, second = (unpack_strategy(game, p, folders[PLAYERS[p]]) for p in (0, 1))
    return header, game, (first, second)


@contextmanager
def reading(path: PathLike) -> Iterator[None]:
    """Names the file in whatever goes wrong."""
    try:
        yield
    except DamageError as error:
        raise FormatError(f"{path} is damaged, or is not a saved solution ({error})") from None
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def _unzipped(path: PathLike, mapped: bool) -> tuple[Any, dict[str, _Folder]]:
    """The header, and the arrays of each folder."""
    folders: dict[str, _Folder] = defaultdict(_Folder)
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [each for each in archive.infolist() if not each.filename.startswith(STATE)]
            left = [each for each in entries if mapped and _is_worth_mapping(each)]
            size = sum(entry.file_size for entry in entries if entry not in left)
            if size > SHARE_OF_FREE_MEMORY * free_bytes() / 2:
                raise TooLargeError(f"it unpacks to {size / 2**20:,.0f} MB, more than memory holds")
            text = archive.read(HEADER)
            if len(text) != archive.getinfo(HEADER).file_size:
                raise DamageError(f"{HEADER} has the wrong length")
            header = json.loads(text)
            check_stamp(header, FORMAT, "version", VERSION)
            for entry in entries:
                folder, _, name = entry.filename.partition("/")
                if folder in ("game", *PLAYERS) and name.endswith(".npy"):
                    read = mapped_array if entry in left else read_array
                    folders[folder][name.removesuffix(".npy")] = read(archive, entry)
    except InputError:
        raise
    except UNREADABLE as error:
        raise DamageError(str(error)) from None
    return header, folders


def _is_worth_mapping(entry: zipfile.ZipInfo) -> bool:
    is_plain = entry.compress_type == zipfile.ZIP_STORED and entry.file_size == entry.compress_size
    return is_plain and entry.filename.endswith(f"/{CUTS}.npy") and entry.file_size > _MOST_READ
