"""The one loop of every iterative method: when to check the gap, when to answer, when to stop.

At a *check* the stepper finds its own gap, if it can. An *answer* goes to the referee, and costs
more. Checks fall on iterations that do not depend on the clock, so a run that is resumed ends as
an unbroken one does. The clock decides only which checks on the way become answers.
"""

import math
from collections.abc import Iterator
from contextlib import nullcontext

from nashcheck.support.ctrl_c import ctrl_c_deferred

from ..interface import Answer, GaveUp
from ..run.budget import Work
from ..run.record import TIME_LIMIT
from ..run.state import LAST_CHECK, Headway, State
from .stepper import Stepper

_FIRST_CHECK = 4
# Where the stepper has no gap of its own, each check has this many times the last one's iterations.
_BLIND_GROWTH = 1.2
# An answer on the way is due when the run has grown by this factor, or by so many seconds.
_ANSWER_GROWTH, _ANSWER_SECONDS = 1.4, 40.0
# A run that is to be saved answers at its first check after this, however dear that is.
_UNSAVED_SECONDS = 1.0
# After Ctrl-C a worker has little time left, and a slower answer would cost it its state.
_QUICK_ANSWER_SECONDS = 1.0
_OTHER_STATE = "the saved state was not used: it is of another method, options or budget"


def answers(
    stepper: Stepper, target: float, *, enough: float = -math.inf, until: float = math.inf
) -> Iterator[Answer]:
    """Answers on the way to `target`, and at each check that meets it.

    The driver ends a run once the referee agrees. The loop ends by itself at the budget, at the
    iteration `until`, or where the stepper's own gap is `enough`. At the time limit it answers,
    and then raises `GaveUp`.
    """
    stepper.target = target
    loop = _LoopOfDearAnswers if stepper.checks.answer_iterations else _Loop
    return loop(stepper, enough, until).answers()


class _Loop:
    # Before an answer is due by the clock, solving gets so many times as long as the last took.
    _patience = 1

    def __init__(self, stepper: Stepper, enough: float, until: float) -> None:
        self._stepper, self._problem = stepper, stepper.problem
        self._clock, self._handover = self._problem.clock, self._problem.handover
        self._budget = self._problem.budget
        self._enough, self._until = enough, until
        self._measured = Work()  # that of the last answer
        done = stepper.iterations
        first_check = done + max(_FIRST_CHECK, stepper.checks.least_passes, done // 2)
        self._next_check = self._checkpoint() or first_check
        self._resume()
        # How the run stood at its last answer, and what the answers have cost.
        self._answered_gap: float | None = None
        self._answered_iterations = stepper.iterations
        self._answered_seconds = self._clock.seconds("solve")
        self._check_cost = self._last_answer_cost = self._cost_of_answers = 0.0
        self._unmeasured_gap: float | None = None

    def answers(self) -> Iterator[Answer]:
        stepper, clock = self._stepper, self._clock
        while True:
            due = self._due()
            yield from self._advance_to(due)
            spent = self._budget is not None and self._budget.is_spent(self._work)
            ended = stepper.has_ended or spent or stepper.iterations >= self._until
            late, at_checkpoint = clock.is_running_out, self._is_at_checkpoint(due)
            if self._budget and not (ended or late or at_checkpoint or stepper.checks.free):
                self._next_check = self._budget.next_stop(self._work)
                continue
            gap = self._check()
            ended = ended or self._is_within(gap, self._enough)
            late = clock.is_running_out
            if ended or at_checkpoint or self._is_worth_an_answer(gap, late):
                yield from self._answer(gap)
                late = late or clock.is_running_out
            # Only now, so that a run that is cut short during an answer gives it again.
            if stepper.iterations >= self._next_check:
                self._next_check = self._checkpoint() or self._check_after(gap)
            if ended:
                return
            if late:
                raise GaveUp(TIME_LIMIT)

    def _resume(self) -> None:
        stepper, saved = self._stepper, self._handover.saved
        self._handover.saved = None  # a solver that runs the loop in stages resumes only once
        if saved is None:
            return
        if saved.signature != stepper.signature or self._is_past_budget(saved):
            self._handover.on_refusal(_OTHER_STATE)
            return
        stepper.iterations, self._next_check = saved.iterations, saved.next_check
        with self._clock.phase("setup"):
            stepper.restore(saved.arrays)
        self._handover.current = self._state
        self._handover.on_resume(saved)
        for point in saved.run.points() if saved.run else ():
            if point.iteration and point.iteration < saved.iterations:
                self._measured = Work(point.iteration, point.nodes_touched or 0)

    def _is_past_budget(self, saved: State) -> bool:
        if self._budget is None:
            return False
        # The state's own count is not yet restored. That of its last answer is no greater.
        nodes = (saved.run.nodes_touched if saved.run else None) or 0
        return self._budget.is_passed(Work(saved.iterations, nodes))

    @property
    def _work(self) -> Work:
        return Work(self._stepper.iterations, self._stepper.nodes_touched)

    def _state(self) -> State:
        stepper, next_check = self._stepper, min(self._next_check, LAST_CHECK)
        return State(stepper.signature, stepper.iterations, next_check, stepper.state())

    def _checkpoint(self) -> int | None:
        """Under a budget, the next iteration at which an answer may be due."""
        return self._budget.next_stop(self._work) if self._budget else None

    def _is_at_checkpoint(self, due: float) -> bool:
        if self._budget is None or self._stepper.iterations < due:
            return False
        return self._budget.is_due(self._measured, self._work, not self._stepper.checks.free)

    def _due(self) -> float:
        """The iteration that the stepper may not pass without a check."""
        unscheduled = self._stepper.checks.free and not self._budget
        return max(1, self._until if unscheduled else min(self._next_check, self._until))

    def _advance_to(self, due: float) -> Iterator[Answer]:
        """Stops sooner at the time limit, or if a check is free. It answers only if cut short."""
        stepper = self._stepper
        try:
            while stepper.iterations < due:
                self._handover.on_pause()
                self._handover.current = None
                with nullcontext() if stepper.interruptible else ctrl_c_deferred():
                    self._advance(due - stepper.iterations)
                if stepper.checks.free or stepper.has_ended or self._clock.is_running_out:
                    return
        except (KeyboardInterrupt, MemoryError):
            quick = self._handover.current and self._last_answer_cost < _QUICK_ANSWER_SECONDS
            if stepper.iterations and (stepper.interruptible or quick):
                yield from self._answer(self._check())
            raise

    def _advance(self, most: float) -> None:
        self._stepper.advance(most)
        self._handover.current = self._state

    def _check(self) -> float | None:
        started = self._clock.used
        with self._clock.phase("check"):
            gap = self._unmeasured_gap = self._stepper.gap()
        self._check_cost = self._clock.used - started
        self._clock.reserved = self._check_cost + self._last_answer_cost
        return gap

    def _answer(self, gap: float | None) -> Iterator[Answer]:
        clock, started = self._clock, self._clock.used
        with clock.phase("check"):
            answer = self._stepper.answer(gap)
        yield answer
        self._measured, self._unmeasured_gap = self._work, None
        self._answered_gap, self._answered_iterations = gap, self._stepper.iterations
        self._answered_seconds = clock.seconds("solve")
        self._last_answer_cost = clock.used - started
        self._cost_of_answers += self._last_answer_cost
        clock.reserved = self._check_cost + self._last_answer_cost

    def _is_within(self, gap: float | None, at_most: float) -> bool:
        """A budget with no target is spent whatever the gap."""
        has_target = self._stepper.target > 0 or not self._budget
        return has_target and gap is not None and gap <= at_most

    def _is_worth_an_answer(self, gap: float | None, late: bool) -> bool:
        stepper, solving = self._stepper, self._clock.seconds("solve")
        if gap is None or self._is_within(gap, stepper.target):
            return True
        if gap == self._answered_gap:
            return False
        if late:
            return True
        waited = solving - self._answered_seconds
        if waited > max(_ANSWER_SECONDS, self._patience * self._last_answer_cost):
            return True
        has_grown = (
            stepper.iterations >= _ANSWER_GROWTH * self._answered_iterations
            or solving >= _ANSWER_GROWTH * self._answered_seconds
        )
        allowed = stepper.checks.answer_share * solving + stepper.checks.spare_seconds
        return has_grown and self._cost_of_answers <= allowed

    def _check_after(self, gap: float | None) -> int:
        """Aims a little short of the target, as the gap falls about with the square of the time."""
        stepper, done = self._stepper, self._stepper.iterations
        if gap is None:
            growth = _BLIND_GROWTH
        else:
            needed = (max(gap, 0) / stepper.target) ** 0.4 if stepper.target else 2.0
            most = stepper.checks.early_growth if done < 64 else 2.0 if done < 1000 else 1.5
            growth = min(max(needed, 1.04), most)
        least_work = stepper.checks.least_passes * 2 * self._problem.game.size.nodes
        least = least_work * done // max(1, stepper.nodes_touched)
        return done + max(1, least, int(done * (growth - 1)))


class _LoopOfDearAnswers(_Loop):
    """It answers seldom. So it tells of its headway, and Ctrl-C waits for a last answer."""

    _patience = 10

    def answers(self) -> Iterator[Answer]:
        try:
            yield from super().answers()
        except KeyboardInterrupt:
            if self._stepper.iterations > self._answered_iterations and self._handover.current:
                yield from self._answer(self._check())
            raise

    def _advance(self, most: float) -> None:
        stepper, clock = self._stepper, self._clock
        done, started = stepper.iterations, clock.seconds("solve")
        super()._advance(most)
        iteration_cost = (clock.seconds("solve") - started) / max(1, stepper.iterations - done)
        answer_cost = self._last_answer_cost or iteration_cost * stepper.checks.answer_iterations
        clock.reserved = self._check_cost + answer_cost
        to_stop = iteration_cost + clock.reserved
        self._handover.on_headway(Headway(stepper.iterations, self._unmeasured_gap, to_stop))

    def _check(self) -> float | None:
        with ctrl_c_deferred():  # or the last answer would find the check's tables half filled
            return super()._check()

    def _is_worth_an_answer(self, gap: float | None, late: bool) -> bool:
        if self._handover.awaits_answer and self._clock.seconds("solve") > _UNSAVED_SECONDS:
            self._handover.awaits_answer = False
            return True
        return super()._is_worth_an_answer(gap, late)
