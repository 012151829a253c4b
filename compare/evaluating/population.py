"""Who plays each seat: a population, which may have only one member."""

from collections.abc import Callable
from typing import Any, NamedTuple

from nashcheck.games.policy.batches.batch import Batch
from nashcheck.games.strategy import Mix, Strategy


class PopulationMember(NamedTuple):
    plays: Strategy | Callable[[Batch], Any]
    weight: float = 1.0
    # How many infosets its file leaves out, and whether they get the default move.
    missing: int = 0
    sparse: bool = False
    # The mixes that it names, if we filled in the others unasked.
    named: dict[str, Mix] | None = None


Seats = dict[int, list[PopulationMember]]
