"""The saved solution: a ZIP file of one JSON header and NumPy arrays. See docs/formats.md."""

import json
import zipfile
from dataclasses import dataclass
from typing import Any

from nashcheck.games.formats.archive import HEADER, UNREADABLE, write_array, write_mappable
from nashcheck.games.formats.packing import (
    CUTS,
    pack_game,
    pack_strategy,
)
from nashcheck.games.formats.saved import FORMAT, PLAYERS, VERSION, read_saved, reading
from nashcheck.games.game import Game
from nashcheck.games.strategy import Profile
from nashcheck.referee import check_mixes
from nashcheck.support.errors import InputError
from nashcheck.support.files import Output, PathLike, atomic_write
from nashcheck.support.records import DamageError, StoredRecord, check_stamp, typed

from ..run.record import Run
from ..run.state import State
from . import state_file


@dataclass(frozen=True)
class _Header(StoredRecord):
    game: dict[str, Any]
    run: Run


def write_solution(
    output: Output, game: Game, run: Run, profile: Profile, state: State | None = None
) -> None:
    game_header, game_arrays = pack_game(game)
    version = VERSION if any(strategy.compact_arrays for strategy in profile) else 1
    header = {"format": FORMAT, "version": version, "game": game_header, "run": run.to_json()}
    if state:
        header["state"] = state_file.state_header(state)
    folders = {"game": game_arrays} | dict(zip(PLAYERS, map(pack_strategy, profile), strict=True))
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


def read_solution(path: PathLike, mapped: bool = False) -> tuple[Game, Run, Profile]:
    """If `mapped`, a large compact strategy stays in the file, and is read as it is used."""
    data, game, profile = read_saved(path, mapped)
    with reading(path):
        run = typed(data, _Header).run
        check_mixes(profile)
        if run.gap is None or run.exploitability is None:
            raise DamageError("its run has no gap")
    return game, run, profile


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
        return read_saved(path, mapped=True)[1].fingerprint
    except InputError:
        return None
