"""The command line: arguments, progress and printing. Each command is one module."""

from .start import main

__all__ = ["main"]
