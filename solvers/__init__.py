"""Turns a game into a `Solution`. `backends.py` lists the solvers, and `driver.py` runs one."""

from .driver import solve
from .interface import Answer
from .stored.solution import Solution, load_solution

__all__ = ["Answer", "Solution", "load_solution", "solve"]
