"""What a user may ask of a figure."""

from dataclasses import dataclass
from typing import Literal, get_args

from nashcheck.support.errors import InputError
from nashcheck.support.options import unknown

Axis = Literal["iterations", "nodes-touched", "seconds", "cpu-seconds"]
NARROWEST, WIDEST = 2, 30  # inches


@dataclass(frozen=True)
class FigureOptions:
    axis: Axis | None = None
    width: float | None = None

    def __post_init__(self) -> None:
        if self.axis not in (None, *get_args(Axis)):
            raise InputError(unknown("axis", str(self.axis), get_args(Axis)))
        if self.width is not None and not NARROWEST <= self.width <= WIDEST:
            raise InputError(
                f"a figure's width must be from {NARROWEST} to {WIDEST} inches, not {self.width!r}"
            )
