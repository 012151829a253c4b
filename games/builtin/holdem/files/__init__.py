"""A spot's file: our TOML, or another program's, told by its text. A new kind is a line here."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from nashcheck.support.errors import FormatError
from nashcheck.support.text import read_text

from ..keys import MAX_FILE_BYTES, Entries, entries_of
from ..locks import WrittenLock, written_lock
from . import libratus, piosolver, texassolver

# Each has the pattern `MARK`, which its files hold, and a function `read`.
_OTHER_PROGRAMS = (libratus, piosolver, texassolver)


class SpotFile(NamedTuple):
    entries: Entries
    locks: Sequence[WrittenLock] = ()


def read_spot_file(path: str, encoding: str | None = None) -> SpotFile:
    file = Path(path).expanduser()
    text = read_text(file, MAX_FILE_BYTES, encoding=encoding).replace("\xa0", " ")
    try:
        # A number keeps its digits, or a pot of 1.000 would be one chip.
        given, fault = tomllib.loads(text, parse_float=lambda n: n.replace("_", "")), None
    except (ValueError, RecursionError) as error:
        given, fault = {}, error
    # To TOML, PioSOLVER's lines are comments.
    if not given and (program := next((p for p in _OTHER_PROGRAMS if p.MARK.search(text)), None)):
        return SpotFile(program.read(text, path))
    if fault and '"node_type"' in text:
        raise FormatError(
            f"{path} is a dump, which has no spot: name its script, and it as --policy"
        )
    if fault:
        example = 'a line is written as board = "Ks9d5h2c7d"'
        raise FormatError(f"{path} is not TOML: {fault}; {example}")
    locks = []
    for key in ("lock", "locks"):
        tables = given.pop(key, [])
        locks += tables if isinstance(tables, list) else [tables]
    return SpotFile(
        entries_of(given, path, file.parent, text.split("\n"), encoding),
        [written_lock(table, f"{path}, lock {n}") for n, table in enumerate(locks, 1)],
    )
