"""Compiles kernels with numba, and keeps them on disk where there is a place to write."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """A decorator like `numba.njit`. Kernels release the GIL, so threads can run them at once."""
    options = {"nogil": True, "error_model": "numpy", **options}

    def compile_lazily(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:
            return numba.njit(**options)(function)

    return compile_lazily


# For kernels that allocate nothing: counting references would cost more than their sums.
walk = kernel(_nrt=False)
# A piece of such a kernel, compiled into its callers.
step = kernel(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
