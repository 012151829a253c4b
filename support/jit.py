"""Compiles kernels with numba, and keeps them on disk where there is a place to write."""

import contextlib
import functools
import hashlib
import inspect
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys

from .collector import collector_paused

_MOST_INTERPRETED = 150_000  # steps of a few microseconds


@functools.cache
def _sources_digest(folder: Path) -> str:
    """A hash of all that a kernel in `folder` may compile in.

    That is its own folder, a folder `kernels` beside it or beside its parent, and this file.
    """
    digest = hashlib.sha256()
    shared = (path for above in folder.parents[:2] for path in above.glob("kernels/*.py"))
    for path in sorted({*folder.glob("*.py"), *shared, Path(__file__)}):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class _ForgivingCache(FunctionCache):
    """A full disk or a damaged entry costs a compilation, where numba would end the run."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # numba watches only a kernel's own file, but steps from other files are compiled into it.
        self._cache_file._source_stamp = _sources_digest(Path(inspect.getfile(function)).parent)

    def load_overload(self, signature: Any, target_context: Any) -> Any:
        # numba would first load its whole compiler, for half a second. Machine code needs only
        # the runtime.
        rtsys.initialize(target_context)
        try:
            return self._load_overload(signature, target_context)
        except Exception:
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(*arguments)


class _QuickCompiler(Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        with collector_paused():
            return super().compile_extra(function)


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator like `numba.njit`. Kernels release the GIL, so threads can run them at once."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, **options}

    def compile_lazily(function: Callable[..., Any]) -> Any:
        compiled = numba.njit(pipeline_class=_QuickCompiler, **options)(function)
        # What `cache=True` does. It raises where no folder can be written.
        with contextlib.suppress(RuntimeError):
            compiled._cache = _ForgivingCache(function)
        return compiled

    return compile_lazily


def typed_once(compiled: Any) -> Callable[..., Any]:
    """The kernel, for a caller whose arguments keep the types of its first call.

    numba takes about 0.1 ms to type nested named tuples, which is as long as an iteration.
    """
    entries: list[Any] = []

    def call(*arguments: Any) -> Any:
        if not entries:
            entries.append(compiled.compile(tuple(map(numba.typeof, arguments))))
        return entries[0](*arguments)

    return call


def when_worthwhile(compiled: Any) -> Callable[..., Any]:
    """The kernel, run by the interpreter until that has taken about as long as loading it would.

    So a small game never waits for the compiler. The first argument estimates the call's steps.
    """
    steps_taken = 0

    def call(steps: int, *arguments: Any) -> Any:
        nonlocal steps_taken
        steps_taken += steps
        is_small = steps_taken <= _MOST_INTERPRETED and not getattr(compiled, "signatures", True)
        return (_interpreted(compiled) if is_small else compiled)(*arguments)

    return call


@functools.cache
def _interpreted(compiled: Any) -> Callable[..., Any]:
    """A kernel's Python function, which calls those of other kernels too."""
    function = compiled.py_func
    scope = dict(function.__globals__)
    for name in function.__code__.co_names:
        if hasattr(scope.get(name), "py_func"):
            scope[name] = _interpreted(scope[name])
    return types.FunctionType(function.__code__, scope)


# For kernels that allocate nothing: counting references would cost more than their sums.
walk = kernel(_nrt=False)
# A piece of such a kernel, compiled into its callers.
step = kernel(_nrt=False, forceinline=True, no_cpython_wrapper=True)
# A piece that stays a function of its own, and is called only from kernels.
part = kernel(_nrt=False, no_cpython_wrapper=True)
