"""From a name such as `cfr:rule=dcfr`, `mine.py:solve` or `run:./mine` to its solver."""

import contextlib
import functools
import importlib.metadata
import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, get_args

from nashcheck.support.errors import InputError
from nashcheck.support.options import options_of, split_options, typed_options, unknown
from nashcheck.support.python_source import Script, load_attribute, python_name
from nashcheck.support.version import code_version

from .backends import BACKENDS, Backend, method_of
from .outside import protocol
from .outside.command import PREFIX, Command
from .run.record import Run
from .run.settings import Refinement

if TYPE_CHECKING:
    from .outside.environments import Environment

_RESERVED = ("problem", "gap", "time_limit")


@dataclass(frozen=True)
class Solver:
    name: str  # as the user wrote it, options included; or its label
    family: str  # runs of one family share a worker, and do not cross-check each other
    function: Callable[..., Any]
    options: Mapping[str, Any] = field(default_factory=dict)
    refine: Refinement | None = None
    script: Script | None = None  # where it came from a user's file
    source: str | None = None  # as the user wrote it, where it has a label
    # None for a plain function, which is a method of its own under whatever name it runs.
    method: str | None = None
    command: Command | None = None  # where it is a program
    # It travels with a job, so that a worker need not hash the source again.
    code: str = field(default_factory=code_version)

    @property
    def backend(self) -> Backend | None:
        return BACKENDS.get(self.family)

    @property
    def environment(self) -> "Environment | None":
        """Where its library is installed, if that is apart from ours."""
        return self.backend.load().ENVIRONMENT if self.backend and self.backend.apart else None

    @property
    def version(self) -> str | None:
        if self.command:
            return f"sha256 {self.command.digest}"
        if self.environment:
            return str(self.environment)
        return _version(self.backend.library) if self.backend else None

    def new_run(self) -> Run:
        method = self.method or self.name
        return Run(self.name, self.version, source=self.source, method=method, code=self.code)


@functools.cache
def _version(library: str) -> str | None:
    try:
        return f"{library} {importlib.metadata.version(library)}"
    except importlib.metadata.PackageNotFoundError:
        return None


def backend(name: str) -> Callable[..., Any]:
    return BACKENDS[name].load().solve


def solver_options(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return options_of(function, _RESERVED)


def load_solver(source: Any) -> Solver:
    """The solver that a name, a `file.py:function`, a `run:PROGRAM` or a callable stands for."""
    if isinstance(source, Solver):
        return source
    if callable(source):
        return _function_solver(source)
    if not isinstance(source, str):
        raise InputError(f"a solver is a name or a function, not {source!r}")
    script = command = None
    if source.strip().startswith(PREFIX):
        family, _, text = source.strip().partition(",")
        command = Command.of(family.removeprefix(PREFIX).strip())
        function: Callable[..., Any] = functools.partial(protocol.solve, command)
        method = PREFIX + " ".join([_plainest_path(command.words[0]), *command.words[1:]])
    elif own := python_name(source):
        file, attribute, text = own.file, own.attribute or "solve", own.options
        family = f"{file}:{attribute}"
        function = _checked(load_attribute(file, attribute), family)
        script = Script.just_loaded(file, attribute)
        method = f"{_plainest_path(file)}:{attribute}"
    else:
        family, _, text = source.strip().partition(":")
        if family not in BACKENDS and os.path.isfile(source.partition(",")[0]):
            raise InputError(f"{source} names a file: to run a program, write {PREFIX}{source}")
        if family not in BACKENDS:
            raise InputError(unknown("solver", family, BACKENDS))
        function, method = backend(family), method_of(family)
    words, given = split_options(text)
    if words:
        raise InputError(f"{source}: write a solver's options as key=value, not {words[0]!r}")
    refine: Any = given.pop("refine", None)
    if refine not in (None, *get_args(Refinement)):
        raise InputError(unknown("refinement", refine, get_args(Refinement)))
    if (label := given.get("label")) == "":
        raise InputError(f"{source}: the label is empty")
    options = _arguments(family, given) if command else _options(family, function, given)
    if family in BACKENDS and (check := getattr(BACKENDS[family].load(), "check_options", None)):
        check(options)
    written = source if label else None
    name = label or source
    return Solver(name, family, function, options, refine, script, written, method, command)


def _function_solver(function: Callable[..., Any]) -> Solver:
    name, method = getattr(function, "__name__", type(function).__name__), None
    if isinstance(function, functools.partial):
        method = getattr(function.func, "__name__", name)
        keywords = ",".join(f"{key}={value}" for key, value in function.keywords.items())
        name = f"{method}:{keywords}"[:100]
    return Solver(name, f"{name} at {id(function):x}", _checked(function, name), method=method)


def _plainest_path(file: str) -> str:
    """One spelling for all the ways of naming a file."""
    with contextlib.suppress(ValueError):  # on another drive
        return os.path.relpath(file)
    return os.path.abspath(file)


def _checked(function: Any, name: str) -> Callable[..., Any]:
    try:
        inspect.signature(function).bind(None, gap=0, time_limit=0)
    except (TypeError, ValueError):
        raise InputError(
            f"{name} must be a function of the shape solve(problem, *, gap, time_limit, **options)"
        ) from None
    return function


def _arguments(family: str, given: dict[str, str]) -> dict[str, Any]:
    """A program gets its options as they were written."""
    for key in given.keys() & {"gap", "time_limit"}:
        raise InputError(f"{family}: {key} is no option, as a program reads it from its input")
    return {key: value for key, value in given.items() if key != "label"}


def _options(family: str, function: Callable[..., Any], given: dict[str, str]) -> dict[str, Any]:
    declared = solver_options(function)
    parameters = inspect.signature(function).parameters.values()
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
    if not (takes_any or "label" in declared):
        given.pop("label", None)
    free = {
        key: _guessed(given.pop(key))
        for key in list(given)
        if takes_any and key not in declared and key not in _RESERVED
    }
    return free | typed_options(family, given, declared)


def _guessed(text: str) -> int | float | str:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text
