"""Moved to `solvers/claims.py`."""

from ..claims import bounds_of

__all__ = ["bounds_of"]
