"""Writes a game or a saved solution's policy in the format that a file's extension names."""

from pathlib import Path
from typing import Any

from nashcheck.games import InputError, TooLargeError, load_game
from nashcheck.games.catalog import name_notes
from nashcheck.games.formats.gambit.efg_writer import write_efg
from nashcheck.games.formats.saved import is_solution_file
from nashcheck.games.formats.sequence_files import write_mps, write_npz
from nashcheck.games.forms import form_of
from nashcheck.games.forms.public import MAX_TERMINALS
from nashcheck.games.game import Game
from nashcheck.games.policy import WRITERS
from nashcheck.referee.certificate.writer import certificate_outputs, write_certificate
from nashcheck.support import file_kinds
from nashcheck.support.files import Output, check_outputs, check_place
from nashcheck.support.options import unknown

from ..interface import Problem
from ..run.settings import Settings
from .solution import load_solution

_CONTENTS = {".efg": "the tree", ".mps": "the LP", ".npz": "the sequence form"}
_CONTENTS |= {
    **dict.fromkeys(WRITERS, "the policy"),
    ".certificate": "a certificate and its checker",
}
_KINDS = {
    ".efg": file_kinds.GAME_TREE,
    ".mps": file_kinds.LINEAR_PROGRAM,
    ".npz": file_kinds.SEQUENCE_FORM,
    **dict.fromkeys(WRITERS, file_kinds.POLICY),
}
_BYTES_PER_TERMINAL, _BYTES_PER_SEQUENCE = 100, 400


def export(subject: Any, path: str, max_nodes: int) -> tuple[Game, str]:
    """Returns the game, and in words what was written of it."""
    suffix = Path(path).suffix.lower()
    if suffix not in _CONTENTS:
        raise InputError(f"cannot write {path}: {unknown('extension', suffix, _CONTENTS)}")
    check_place(path)
    solution = (
        load_solution(subject) if isinstance(subject, str) and is_solution_file(subject) else None
    )
    game = solution.game if solution else load_game(subject, max_nodes=max_nodes)
    check_outputs([Output(path, _KINDS[suffix])] if suffix in _KINDS else certificate_outputs(path))
    if solution:
        game.notes = (*game.notes, *name_notes(game))
    problem = Problem(game, memory_limit=Settings().memory_bytes(), max_nodes=max_nodes)
    if suffix in (*WRITERS, ".certificate"):
        if solution is None:
            raise InputError(
                f"{suffix} holds strategies, and {game.name} is a game: export the file that "
                "`nashcheck solve --save` writes"
            )
        if suffix in WRITERS:
            WRITERS[suffix](path, solution.strategies, max_nodes)
        else:
            write_certificate(path, solution.strategies)
    elif suffix == ".efg":
        write_efg(form_of(game).flattened(max_nodes), path)
    else:
        size = game.size
        needed = size.terminals * _BYTES_PER_TERMINAL + sum(size.sequences) * _BYTES_PER_SEQUENCE
        if size.terminals <= MAX_TERMINALS and needed > problem.memory_limit:
            raise TooLargeError(
                f"{_CONTENTS[suffix]} of {game.name} needs about {needed / 2**20:,.0f} MB, "
                "more than is free"
            )
        (write_mps if suffix == ".mps" else write_npz)(problem.sequence_form, path)
    return game, _CONTENTS[suffix]
