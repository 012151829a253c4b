"""Fetches `Name` from `file.py:Name`. This runs the file, as any script."""

import hashlib
import os
import sys
import sysconfig
import traceback
import types
from pathlib import Path
from typing import Any

import cloudpickle

from ..errors import FormatError, InputError
from .options import unknown
from .text import read_text

# Where code that is not the user's lies: Python's own, installed packages, and this package.
_LIBRARIES = (
    "<frozen",
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    str(Path(__file__).parents[1]) + os.sep,
)


def describe_exception(error: BaseException) -> str:
    """An exception from a user's code, with the line at which it was raised."""
    frames = traceback.extract_tb(error.__traceback__)
    outside = [frame for frame in frames if not frame.filename.startswith(_LIBRARIES)] or frames
    place = f" ({Path(outside[-1].filename).name}, line {outside[-1].lineno})" if outside else ""
    return f"{type(error).__name__}: {error}{place}"


def own_attributes(file: str) -> dict[str, Any]:
    """The classes and functions that a file defines itself, rather than imports."""
    module = _run(Path(file))
    return {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type | types.FunctionType) and value.__module__ == module.__name__
    }


def load_attribute(file: str, name: str) -> Any:
    module = _run(Path(file))
    if not hasattr(module, name):
        own = [key for key in vars(module) if not key.startswith("_")]
        raise InputError(f"{file}: {unknown('name', name, own)}")
    return getattr(module, name)


def _run(path: Path) -> types.ModuleType:
    source = read_text(path)
    # A name of its own, so that a file called games.py or numpy.py hides nothing.
    name = f"_user_{hashlib.sha256(bytes(path.resolve()) + source.encode()).hexdigest()[:16]}"
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = str(path.resolve())
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except BaseException as error:
        del sys.modules[name]
        if isinstance(error, KeyboardInterrupt | InputError):
            raise
        if isinstance(error, SyntaxError):
            place = f"{error.filename or path}, line {error.lineno}, column {error.offset}"
            raise FormatError(f"{place}: {error.msg}") from None
        raise InputError(f"running {path} raised {describe_exception(error)}") from error
    cloudpickle.register_pickle_by_value(module)
    return module
