"""Runs a user's Python file as any script is run, and again in a worker."""

import ast
import hashlib
import os
import re
import sys
import traceback
import types
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from .errors import FormatError, InputError
from .helper_modules import LIBRARIES, helper_files, own_helpers, sources_of
from .options import unknown
from .text import read_bytes

_PYTHON_NAME = re.compile(r"(.*?\.py)(?::(\w*))?(?:[,:](.*))?", re.I | re.S)


class PythonName(NamedTuple):
    """The parts of `file.py:attribute,options`. Those that are left out are empty."""

    file: str
    attribute: str
    options: str


def python_name(text: str) -> PythonName | None:
    """None unless the text names a Python file."""
    parts = _PYTHON_NAME.fullmatch(text)
    return PythonName(*parts.groups("")) if parts else None


def describe_exception(error: BaseException) -> str:
    """An exception from a user's code, with the line at which it was raised."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not frame.filename.startswith(LIBRARIES)] or frames
    place = f" ({Path(outside[-1].filename).name}, line {outside[-1].lineno})" if outside else ""
    return f"{type(error).__name__}: {error}{place}"


@contextmanager
def users_code(what: str, refusal: type[InputError] = InputError) -> Iterator[None]:
    """An exception from the block becomes a refusal, which says that `what` raised it and where."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise refusal(f"{what} raised {describe_exception(error)}") from error


def load_attribute(file: str, name: str) -> Any:
    with own_helpers(file):
        return attribute_of(run_file(file), name)


def attribute_of(module: types.ModuleType, name: str) -> Any:
    if not hasattr(module, name):
        own = [key for key in vars(module) if not key.startswith("_")]
        raise InputError(f"{Path(str(module.__file__)).name}: {unknown('name', name, own)}")
    return getattr(module, name)


def run_file(file: str) -> types.ModuleType:
    """Call it inside `own_helpers`."""
    source, path = read_bytes(file), Path(file).resolve()
    # A name of its own, so that a file called games.py or numpy.py hides nothing.
    name = f"_user_{hashlib.sha256(bytes(path) + source).hexdigest()[:16]}"
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(source, file, "exec"), vars(module))
    except (KeyboardInterrupt, InputError):
        raise
    except SyntaxError as error:
        raise FormatError(_syntax_fault(error, file)) from None
    except (Exception, SystemExit) as error:
        raise InputError(f"running {file} raised {describe_exception(error)}") from error
    cloudpickle.register_pickle_by_value(module)
    return module


def _syntax_fault(error: SyntaxError, file: str) -> str:
    place = error.filename or file
    if error.lineno:
        place += f", line {error.lineno}, column {error.offset}"
    if "utf-8" in error.msg or "null bytes" in error.msg:
        return f"{place}: {error.msg}. Save it as UTF-8."
    return f"{place}: {error.msg}"


@dataclass(frozen=True)
class Script:
    """Where a function came from, so that a worker can run its file again."""

    attribute: str
    working_folder: str
    files: tuple[Path, ...]  # its own, then its helpers'
    digest: str

    @classmethod
    def just_loaded(cls, file: str, attribute: str) -> "Script":
        files = [Path(each).resolve() for each in (file, *helper_files())]
        folder = files[0].parent
        for each in files:  # An import inside a function has not happened yet.
            for name in _imported_names(each):
                files += [new for new in sources_of(name, folder) if new not in files]
        return cls(attribute, os.getcwd(), tuple(files), _digest(files))

    def is_unchanged(self) -> bool:
        try:
            return os.path.isdir(self.working_folder) and _digest(self.files) == self.digest
        except InputError:
            return False

    @contextmanager
    def run_again(self) -> Iterator[Any]:
        with own_helpers(str(self.files[0])):
            with chdir(self.working_folder):
                module = run_file(str(self.files[0]))
            yield attribute_of(module, self.attribute)


def _imported_names(file: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(read_bytes(file))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module.partition(".")[0]


def _digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"\0".join(map(read_bytes, files))).hexdigest()
