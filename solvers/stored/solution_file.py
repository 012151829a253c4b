"""The saved solution: a ZIP file of one JSON header and NumPy arrays. See docs/formats.md."""

import json
import lzma
import math
import os
import stat
import struct
import tokenize
import zipfile
import zlib

import numpy as np

from nashcheck.games.errors import FormatError, InputError, TooLargeError
from nashcheck.games.formats.packing import (
    Arrays,
    pack_game,
    pack_strategy,
    unpack_game,
    unpack_strategy,
)
from nashcheck.games.game import Game
from nashcheck.games.referee import check_mixes
from nashcheck.games.strategy import Profile
from nashcheck.games.support.files import PathLike, atomic_write
from nashcheck.games.support.stamp import check_stamp

from ..run.record import Run, check_numbers
from ..run.settings import Settings

FORMAT = "nashcheck-solution"
VERSION = 1
_HEADER = "solution.json"
# Where a ZIP file names its first member, which even a truncated file still does.
_FIRST_NAME_AT = 30
_PLAYERS = ("player0", "player1")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(lzma.LZMAError, struct.error, tokenize.TokenError, SyntaxError),
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError),
)


def write_solution(path: PathLike, game: Game, run: Run, profile: Profile) -> None:
    game_header, game_arrays = pack_game(game)
    header = {"format": FORMAT, "version": VERSION, "game": game_header, "run": run.to_json()}
    folders = {"game": game_arrays} | dict(zip(_PLAYERS, map(pack_strategy, profile), strict=True))
    with (
        atomic_write(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_HEADER, json.dumps(header, allow_nan=False))
        for folder, arrays in folders.items():
            for name, array in arrays.items():
                with archive.open(f"{folder}/{name}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, array, version=(1, 0), allow_pickle=False)


def is_solution_file(path: PathLike) -> bool:
    """Whether a file is meant as a saved solution, sound or damaged."""
    if str(path).lower().endswith(".solution"):
        return True
    try:
        if not os.path.isfile(path):  # Reading from a pipe would use it up.
            return False
        with open(path, "rb") as file:
            if file.read(_FIRST_NAME_AT + len(_HEADER))[_FIRST_NAME_AT:] == _HEADER.encode():
                return True
        with zipfile.ZipFile(path) as archive:
            return _HEADER in archive.namelist()
    except (OSError, *_DAMAGE):
        return False


def read_solution(path: PathLike) -> tuple[Game, Run, Profile]:
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise FormatError("a saved solution must be an ordinary file")
        with zipfile.ZipFile(path) as archive:
            return _read(archive)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except _DAMAGE as error:
        raise FormatError(f"{path} is damaged, or is not a saved solution ({error})") from None


def _read(archive: zipfile.ZipFile) -> tuple[Game, Run, Profile]:
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > Settings().memory_bytes() / 2:
        raise TooLargeError(f"it unpacks to {unpacked / 2**20:,.0f} MB, more than memory holds")
    header = json.loads(archive.read(_HEADER))
    check_stamp(header, FORMAT, "version", VERSION)
    game = unpack_game(header["game"], _arrays(archive, "game"))
    first, second = (unpack_strategy(game, p, _arrays(archive, _PLAYERS[p])) for p in (0, 1))
    check_mixes((first, second))
    run = Run.from_json(header["run"])
    check_numbers(run.gap, run.exploitability)  # A run without bounds is never saved.
    return game, run, (first, second)


def _arrays(archive: zipfile.ZipFile, folder: str) -> Arrays:
    arrays = {}
    for entry in archive.infolist():
        if entry.filename.startswith(f"{folder}/") and entry.filename.endswith(".npy"):
            with archive.open(entry) as member:
                np.lib.format.read_magic(member)
                shape, _, dtype = np.lib.format.read_array_header_1_0(member)
                if math.prod(shape) * dtype.itemsize != entry.file_size - member.tell():
                    raise ValueError(f"{entry.filename} has the wrong length")
                member.seek(0)
                name = entry.filename[len(folder) + 1 : -len(".npy")]
                arrays[name] = np.lib.format.read_array(member, allow_pickle=False)
    return arrays
