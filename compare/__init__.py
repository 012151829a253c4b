"""Runs solvers apart, judges them, keeps the results and renders reports."""

from .comparison import Comparison
from .running import compare

__all__ = ["Comparison", "compare"]
