"""The saved solution: a ZIP file of one JSON header and NumPy arrays. See docs/formats.md."""

import json
import os
import stat
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from typing import Any, NoReturn

from nashcheck.games.formats.packing import (
    CUTS,
    Arrays,
    pack_game,
    pack_strategy,
    unpack_game,
    unpack_strategy,
)
from nashcheck.games.game import Game
from nashcheck.games.strategy import Profile
from nashcheck.referee import check_mixes
from nashcheck.support.errors import FormatError, InputError, TooLargeError
from nashcheck.support.file_kinds import SOLUTION, head_of
from nashcheck.support.files import Output, PathLike, atomic_write, note_input
from nashcheck.support.records import DamageError, StoredRecord, check_stamp, typed

from ..run.record import Run
from ..run.settings import Settings
from ..run.state import State
from . import state_file
from .archive import HEADER, UNREADABLE, mapped_array, read_array, write_array, write_mappable

FORMAT = "nashcheck-solution"
# A file has version 2 only if it holds a compact strategy.
VERSION = 2
# Up to so many bytes, a strategy is always read whole, and held against its checksum.
_MOST_READ = 2**22
_PLAYERS = ("player0", "player1")


@dataclass(frozen=True)
class _Header(StoredRecord):
    game: dict[str, Any]
    run: Run


class _Folder(Arrays):
    def __missing__(self, name: str) -> NoReturn:
        raise DamageError(f"it lacks the array {name!r}")


def write_solution(
    output: Output, game: Game, run: Run, profile: Profile, state: State | None = None
) -> None:
    game_header, game_arrays = pack_game(game)
    version = VERSION if any(strategy.compact_arrays for strategy in profile) else 1
    header = {"format": FORMAT, "version": version, "game": game_header, "run": run.to_json()}
    if state:
        header["state"] = state_file.state_header(state)
    folders = {"game": game_arrays} | dict(zip(_PLAYERS, map(pack_strategy, profile), strict=True))
    with (
        atomic_write(output) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(HEADER, json.dumps(header, allow_nan=False))
        for folder, arrays in folders.items():
            for name, array in arrays.items():
                write = write_mappable if name == CUTS else write_array
                write(archive, f"{folder}/{name}.npy", array)
        if state:
            state_file.write_state_arrays(archive, state)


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


def read_solution(path: PathLike, mapped: bool = False) -> tuple[Game, Run, Profile]:
    """If `mapped`, a large compact strategy stays in the file, and is read as it is used."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise FormatError("a saved solution must be an ordinary file")
        note_input(path)
        return _solution(*_unzipped(path, mapped))
    except DamageError as error:
        raise FormatError(f"{path} is damaged, or is not a saved solution ({error})") from None
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None


def read_stated(path: PathLike) -> tuple[str, str, Run] | None:
    """The name and fingerprint of the game, and the run, as the header states them.

    None if it is damaged, or of a later version.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            data = json.loads(archive.read(HEADER))
        check_stamp(data, FORMAT, "version", VERSION)
        header = typed(data, _Header)
        return str(header.game["name"]), header.game["fingerprint"], header.run
    except (OSError, *UNREADABLE):
        return None


def migrated_fingerprint(path: PathLike) -> str | None:
    """That of the game as it is read today, where an earlier release may have stated another."""
    try:
        data, folders = _unzipped(path, mapped=True)
        return unpack_game(typed(data, _Header).game, folders["game"]).fingerprint
    except (OSError, DamageError, InputError):
        return None


def _solution(data: Any, folders: dict[str, _Folder]) -> tuple[Game, Run, Profile]:
    header = typed(data, _Header)
    game = unpack_game(header.game, folders["game"])
    first, second = (unpack_strategy(game, p, folders[_PLAYERS[p]]) for p in (0, 1))
    check_mixes((first, second))
    if header.run.gap is None or header.run.exploitability is None:
        raise DamageError("its run has no gap")
    return game, header.run, (first, second)


def _unzipped(path: PathLike, mapped: bool) -> tuple[Any, dict[str, _Folder]]:
    """The header, and the arrays of each folder."""
    folders: dict[str, _Folder] = defaultdict(_Folder)
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [each for each in archive.infolist() if not state_file.holds_state(each)]
            left = [each for each in entries if mapped and _is_worth_mapping(each)]
            size = sum(entry.file_size for entry in entries if entry not in left)
            if size > Settings().memory_bytes() / 2:
                raise TooLargeError(f"it unpacks to {size / 2**20:,.0f} MB, more than memory holds")
            text = archive.read(HEADER)
            if len(text) != archive.getinfo(HEADER).file_size:
                raise DamageError(f"{HEADER} has the wrong length")
            header = json.loads(text)
            check_stamp(header, FORMAT, "version", VERSION)
            for entry in entries:
                folder, _, name = entry.filename.partition("/")
                if folder in ("game", *_PLAYERS) and name.endswith(".npy"):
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
