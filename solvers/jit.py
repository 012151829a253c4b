"""Compiles kernels with numba, and keeps them on disk where there is a place to write."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba
from numba.core.caching import FunctionCache


class _ForgivingCache(FunctionCache):
    """A full disk or a damaged entry costs a compilation, where numba would end the run."""

    def load_overload(self, *arguments: Any) -> Any:
        try:
            return super().load_overload(*arguments)
        except Exception:
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(*arguments)


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator like `numba.njit`. Kernels release the GIL, so threads can run them at once."""
    options = {"nogil": True, "error_model": "numpy", **options}

    def compile_lazily(function: Callable[..., Any]) -> Any:
        compiled = numba.njit(**options)(function)
        # What `cache=True` does. It raises where no folder can be written.
        with contextlib.suppress(RuntimeError):
            compiled._cache = _ForgivingCache(function)
        return compiled

    return compile_lazily


# For kernels that allocate nothing: counting references would cost more than their sums.
walk = kernel(_nrt=False)
# A piece of such a kernel, compiled into its callers.
step = kernel(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
