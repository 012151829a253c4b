"""Turns a game into a `Solution`. Each backend is one module, and imports its library lazily."""

from .driver import solve
from .interface import Answer
from .solution import Solution, load_solution

__all__ = ["Answer", "Solution", "load_solution", "solve"]
