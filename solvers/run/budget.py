"""A budget of iterations, and the iterations at which every solver under it is measured."""

import bisect
import functools
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..interface import Answer

_LEAST_CHECKPOINTS = 30


@functools.cache
def checkpoints(budget: int) -> tuple[int, ...]:
    """Evenly spaced on a log scale from 1, with each power of ten, and last the budget itself."""
    per_decade = 12
    while True:
        steps = range(math.ceil(per_decade * math.log10(budget)))
        points = {round(10 ** (step / per_decade)) for step in steps} | {budget}
        if len(points) >= min(budget, _LEAST_CHECKPOINTS):
            return tuple(sorted(points))
        per_decade += 4


def next_checkpoint(budget: int | None, done: int) -> float:
    points = checkpoints(budget) if budget else ()
    return (*points, math.inf)[bisect.bisect_right(points, done)]


class WithinBudget:
    """The answers worth measuring, from a solver that need know nothing of budgets.

    Those are its first at or after each checkpoint, and its last within the budget.
    """

    def __init__(self, answers: Iterable["Answer"], budget: int) -> None:
        self._answers, self._budget = answers, budget
        self.spent = False
        # What the reader must know to compare this run with others.
        self.remark = ""

    def __iter__(self) -> Iterator["Answer"]:
        budget = self._budget
        measured = before = 0  # the counts of the last answer passed on, and of the last one seen
        held_back = None
        for answer in self._counted():
            if (count := getattr(answer, "iterations", None)) is None:
                yield answer
                continue
            self.spent = count >= budget
            if count > budget and measured:
                self.remark = f"measured up to iteration {measured:,}, as its next answer was late"
                return
            if count > budget:
                self.remark = f"its first answer came after the budget, at iteration {count:,}"
            # An answer cannot wait for the next one, as the solver may change its arrays meanwhile.
            may_be_last = count + (count - before) > budget
            held_back, before = answer, count
            if count >= next_checkpoint(budget, measured) or may_be_last or not count:
                held_back, measured = None, count
                yield answer
            if self.spent:
                return
        if held_back:
            yield held_back
        if before:
            self.remark = f"it ended before the budget, at iteration {before:,}"

    def _counted(self) -> Iterator["Answer"]:
        """Where a solver yields answers and gives no counts, each is one iteration."""
        yields = isinstance(self._answers, Iterator)
        for number, answer in enumerate(self._answers, 1):
            if yields and getattr(answer, "iterations", 0) is None and not answer.optimal:
                self.remark = "each answer was counted as one iteration"
                answer = replace(answer, iterations=number)
            yield answer
