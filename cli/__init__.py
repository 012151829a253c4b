"""The command line: arguments, progress and printing. Each command is one module."""

from .app import main

__all__ = ["main"]
