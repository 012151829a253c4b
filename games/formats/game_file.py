"""From a game file of any supported format to its game."""

import os
import re

import numpy as np

from nashcheck.support.errors import FormatError, InputError
from nashcheck.support.file_kinds import head_of, holds_match
from nashcheck.support.files import note_input
from nashcheck.support.options import options_of, split_options, typed_options
from nashcheck.support.text import MAX_FILE_BYTES, read_text

from ..tree.builder import RAISE_THE_LIMIT
from ..tree.matrix import matrix_of_array
from ..tree.tree import Tree
from .gambit.efg import read_efg
from .gambit.nfg import read_nfg
from .matrix.table import read_matrix

_TEXTS = (".csv", ".tsv", ".tab", ".txt", ".dat", ".md", ".tex", ".json", ".m")
_TABLES = (*_TEXTS, ".xlsx", ".xlsm", ".xls")
_GAMBIT = (".efg", ".nfg")
_BYTES_PER_NODE = 100
_POKER_SOLVER = re.compile(rb"^\s*(set_(pot|board|range_\w+) |#(Range[01]|Board|Pot)#)", re.M)
_HINTS = {
    ".toml": " A hold'em spot is named holdem:{}.",
    ".solution": " A saved solution goes to verify, show, play, report, export or solve --resume.",
    ".match": " A saved match goes to verify, show, play, report or match --resume.",
    ".certificate": " Check a certificate with `python3 check_certificate.py {}`.",
}


def read_game_file(path: str, options: str, name: str, max_nodes: int) -> Tree:
    """`options` is the text after the file's name, such as `labels=both`."""
    suffix, head = os.path.splitext(path)[1].lower(), head_of(path)
    gambit = re.match(rb"\W*([EN])FG\s+\d", head.replace(b"\0", b""), re.I)
    if suffix == ".txt" and _POKER_SOLVER.search(head):
        raise FormatError(f"{path} is a poker solver's file.{_HINTS['.toml'].format(path)}")
    if suffix not in _GAMBIT and not gambit and suffix in _TABLES:
        allowed = options_of(read_matrix, reserved=("max_nodes",))
        given = typed_options(path, split_options(options)[1], allowed)
        return read_matrix(path, **given, max_nodes=max_nodes).game(name, max_nodes)
    words, given = split_options(options)
    if words or given.keys() - ({"encoding"} if suffix != ".npy" else set()):
        raise InputError(f"{path} takes no such options, and was given {options!r}")
    if suffix == ".npy":
        return matrix_of_array(_array(path)).game(name, max_nodes)
    if suffix not in _GAMBIT and not gambit and head:
        known = f"Those end in {', '.join((*_GAMBIT, *_TABLES))} or .npy, or are file.py:Name."
        hint = _HINTS.get(".match" if holds_match(path) else suffix, "").format(path)
        raise FormatError(f"{path} is not a game file. {known}{hint}")
    most = max(MAX_FILE_BYTES, _BYTES_PER_NODE * max_nodes)
    text = read_text(path, most, RAISE_THE_LIMIT, given.get("encoding"))
    strategic = re.match(r"\s*NFG", text, re.I) or (suffix == ".nfg" and not gambit)
    return (read_nfg if strategic else read_efg)(text, name, max_nodes)


def _array(path: str) -> np.ndarray:
    note_input(path)
    try:
        # Mapped, so that its size is checked before its memory is taken.
        return np.lib.format.open_memmap(path, mode="r")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except Exception as error:  # NumPy lets through whatever its header's parser raises
        raise FormatError(f"{path} is not a NumPy array of numbers: {error}") from None
