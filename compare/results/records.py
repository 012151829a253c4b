"""Reading stored JSON as typed records. A fault in the file is a `ValueError` with its place."""

from collections.abc import Callable
from dataclasses import fields
from typing import Annotated, Any, TypedDict, TypeVar

import msgspec

from nashcheck.solvers.run.record import Finite

Record = TypeVar("Record")


def read_record(kind: type[Record], data: Any, **readers: Callable[[Any], Any]) -> Record:
    """The dataclass `kind`, all of whose fields must be there. `readers` read lists' members."""
    stored = dict(msgspec.convert(data, dict[str, Any]))
    for field in fields(kind):  # type: ignore[arg-type]
        if field.name not in stored:
            raise ValueError(f"it lacks {field.name!r}")
    for key, read in readers.items():
        try:
            stored[key] = [read(each) for each in msgspec.convert(stored[key], list)]
        except ValueError as error:
            raise ValueError(f"in {key!r}: {error}") from None
    # Not strict, as Python callers may have given a count such as `max_nodes` as a float.
    return msgspec.convert(stored, kind, strict=False)


class _Seat(TypedDict):
    best_response: Finite | None
    errs_once: Finite | None
    random: Finite | None
    dominated_moves: Annotated[int, msgspec.Meta(ge=0, le=2**53)] | None
    reason: str | None


class _Seats(TypedDict):
    solver: str
    seats: tuple[_Seat, _Seat]


class _Mistakes(TypedDict):
    solvers: list[_Seats]
    cross_play: list[list[Finite | None]]


def check_mistakes(data: Any) -> None:
    """That it has the shape which `measure_mistakes` gives."""
    mistakes = msgspec.convert(data, _Mistakes)
    count = len(mistakes["solvers"])
    if [len(row) for row in mistakes["cross_play"]] != [count] * count:
        raise ValueError("its cross-play needs a row and a column for each solver")
