"""What `run:PROGRAM` names: an executable, perhaps with arguments."""

import hashlib
import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from nashcheck.support.errors import InputError
from nashcheck.support.file_kinds import head_of
from nashcheck.support.files import note_input

PREFIX = "run:"


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]  # the first is the executable, by its whole path
    folder: str  # where it was named, and so where it runs
    digest: str  # of the executable, and of each argument that is a file

    @classmethod
    def of(cls, text: str) -> Self:
        """A file's name, even with spaces; or else words, as in `java -jar solver.jar`."""
        try:
            words = [text] if os.path.isfile(text) else shlex.split(text, posix=os.name != "nt")
        except ValueError as error:
            raise InputError(f"{PREFIX}{text}: {str(error).lower()}") from None
        if not words:
            raise InputError(f"{PREFIX} needs a program, as in {PREFIX}./solver")
        first, *arguments = map(os.path.expanduser, words)
        executable = _executable(first)
        digest = hashlib.sha256()
        for file in filter(os.path.isfile, [executable, *arguments]):
            note_input(file)
            try:
                with open(file, "rb") as opened:
                    digest.update(hashlib.file_digest(opened, "sha256").digest())
            except OSError as error:
                raise InputError(f"cannot read {file}: {error.strerror}") from None
        _check_interpreter(executable, first)
        return cls((executable, *arguments), os.getcwd(), digest.hexdigest()[:16])


def _check_interpreter(path: str, name: str) -> None:
    """The system would only say that some file is missing."""
    if line := re.match(rb"#![ \t]*(\S+).*", head_of(path)):
        if line[0].endswith(b"\r"):
            raise InputError(f"{name} has Windows line ends: save it with Unix ones")
        if not os.path.exists(interpreter := os.fsdecode(line[1])):
            raise InputError(f"{name} starts with #!{interpreter}, and there is no such program")


def _executable(name: str) -> str:
    """In the current folder, or else on the path."""
    if found := shutil.which(Path(name).absolute()) or shutil.which(name):
        return os.path.abspath(found)
    if os.path.isfile(name):
        raise InputError(
            f"{name} is not executable: compile it, use chmod +x, or name its interpreter, "
            f'as in "{PREFIX}python3 solver.py"'
        )
    raise InputError(f"there is no program {name!r}, in this folder or on the path")
