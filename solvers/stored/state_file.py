"""The state of an iterative method inside a saved solution. See docs/formats.md.

Only a run that resumes reads it, so it never slows or stops anything else that opens the file.
"""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from nashcheck.games.formats.archive import HEADER, UNREADABLE, read_array, write_array
from nashcheck.games.formats.saved import STATE
from nashcheck.games.game import Game
from nashcheck.support.files import PathLike
from nashcheck.support.records import StoredRecord, as_json, typed

from ..run.record import Run
from ..run.settings import Settings
from ..run.state import LAST_CHECK, State, UnfitStateError

_MOST_COMPRESSED = 2**22
# An array is compressed if so many samples of it, of so many numbers, shrink to this share.
_SAMPLES, _SAMPLE_SIZE, _WORTH_COMPRESSING = 32, 512, 0.25


@dataclass(frozen=True)
class _Header(StoredRecord):
    signature: str
    iterations: Annotated[int, Meta(ge=1, le=2**53)]
    next_check: Annotated[int, Meta(ge=1, le=LAST_CHECK)]
    run: Run

    def check(self) -> None:
        if len(self.run.curve) != len(self.run.curve_iterations):
            raise ValueError("its curve lacks its iterations")


def state_header(state: State) -> dict[str, Any]:
    assert state.run is not None
    return as_json(_Header(state.signature, state.iterations, state.next_check, state.run))


def write_state_arrays(archive: zipfile.ZipFile, state: State) -> None:
    for name, array in state.arrays.items():
        member = f"{STATE}{name}.npy"
        write_array(archive, member if _shrinks_well(array) else zipfile.ZipInfo(member), array)


def _shrinks_well(array: np.ndarray) -> bool:
    """Tables that play has hardly reached do. Other floats shrink little, and slowly."""
    if array.nbytes > _MOST_COMPRESSED and array.itemsize == 2:
        return False  # 16 bits are kept for speed, and deflating them would outlast many iterations
    pieces = np.array_split(array.reshape(-1), _SAMPLES)
    sample = b"".join(piece[:_SAMPLE_SIZE].tobytes() for piece in pieces)
    return len(zlib.compress(sample, 1)) <= _WORTH_COMPRESSING * len(sample)


def read_state(path: PathLike, game: Game) -> State | None:
    """None unless the file is a solution of this game, and tells of a state."""
    try:
        with zipfile.ZipFile(path) as archive:
            data = json.loads(archive.read(HEADER))
            members = [name for name in archive.namelist() if name.startswith(STATE)]
        if data["game"]["fingerprint"] != game.fingerprint:
            return None
        header = typed(data["state"], _Header)
    except (OSError, *UNREADABLE):
        return None
    arrays = _StoredArrays(path, members)
    return State(header.signature, header.iterations, header.next_check, arrays, header.run)


class _StoredArrays(Mapping[str, np.ndarray]):
    """Each is read when it is asked for, so that a large state is never held twice."""

    def __init__(self, path: PathLike, members: list[str]) -> None:
        self._path = path
        self._members = {each.removeprefix(STATE).removesuffix(".npy"): each for each in members}

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __getitem__(self, name: str) -> np.ndarray:
        member = self._members[name]
        try:
            with zipfile.ZipFile(self._path) as archive:
                entry = archive.getinfo(member)
                if entry.file_size > Settings().memory_bytes():
                    raise ValueError("it unpacks to more than memory holds")
                array = read_array(archive, entry)
            if np.isnan(array).any():
                raise ValueError("it holds NaN")
        except (OSError, *UNREADABLE) as error:
            raise UnfitStateError(f"its array {name!r} is damaged: {error}") from None
        return array
