"""A figure as an SVG or PNG file."""

import io
import warnings
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from nashcheck.games.errors import InputError
from nashcheck.games.support.files import PathLike, atomic_write, check_writable

_OPTIONS: dict[str, dict[str, Any]] = {"svg": {"metadata": {"Date": None}}, "png": {"dpi": 160}}


def picture_bytes(figure: Figure, kind: str) -> bytes:
    """The same for the same figure. In SVG, letters stay text, drawn in the reader's own fonts."""
    output = io.BytesIO()
    with (
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "nashcheck"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(output, format=kind, facecolor="white", **_OPTIONS[kind])
    return output.getvalue()


def check_picture_path(path: PathLike) -> None:
    if _kind(path) not in _OPTIONS:
        raise InputError(f"cannot write {path}: a picture's name must end in .svg or .png")
    check_writable(path)


def write_picture(figure: Figure, path: PathLike) -> None:
    check_picture_path(path)
    content = picture_bytes(figure, _kind(path))
    with atomic_write(path) as file:
        file.write(content)


def _kind(path: PathLike) -> str:
    return Path(path).suffix.lower().removeprefix(".")
