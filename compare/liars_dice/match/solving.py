"""Solves a match in sweeps, each giving more time to the rounds that widen its bounds the most."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby

from nashcheck.solvers.registry import Solver
from nashcheck.solvers.run.record import FALSE_CLAIM, PRECISION, TIME_LIMIT, Status
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.ctrl_c import first_ctrl_c_calls

from ...workers.cluster import Cluster
from ...workers.handle import KILLED
from ...workers.local import SideBySide
from .bounds import Match, RoundRecord
from .match_file import MatchFile, Packed
from .rounds import Dice, Payoffs
from .step import RoundStep

# A step takes twice the seconds that its round has had, within these limits. The longest step is
# what a kill can lose.
_SHORTEST_STEP, _LONGEST_STEP = 2.0, 600.0
# A worker spends the rest of its time on checkpoints.
_SOLVING_SHARE = 0.9
# A sweep solves the rounds that promise at least this share of the best gain per second.
_WORTH_A_STEP = 1 / 3
# A step's target lies between these shares of its round's gap, or lower if the match needs that.
_DEEP_CUT, _LEAST_CUT = 0.1, 0.9
# A step that ends early with more than this share of the gap left is not repeated.
_NO_GAIN = 0.95
# A round whose worker died goes on from its last checkpoint, up to so many times.
_MOST_RETRIES = 2


def is_solved(match: Match, settings: Settings) -> bool:
    lower, upper = match.chance()
    return upper - lower <= (0 if settings.exact else settings.gap)


def status_of(match: Match, settings: Settings) -> Status:
    if any(record.run.failed_claims for record in match.records.values()):
        return "failed"
    return "solved" if is_solved(match, settings) else "stopped"


class Solving:
    """`settings.gap` is the target for the chance of winning, and its limits are for each round."""

    def __init__(
        self,
        saved: MatchFile,
        solver: Solver,
        settings: Settings,
        runner: SideBySide | Cluster,
        deadline: float = math.inf,  # by `time.monotonic`
    ) -> None:
        self._saved, self._solver, self._settings = saved, solver, settings
        self._runner, self._deadline = runner, deadline
        self._before = {d: each.seconds for d, each in saved.match.records.items()}
        self._untried = [d for d, each in saved.match.records.items() if None in each.guarantees]
        # Rounds that the solver cannot take further: at all, or with these payoffs.
        self._retired: set[Dice] = set()
        self._stuck: dict[Dice, Payoffs] = {}
        self._deaths: Counter[Dice] = Counter()

    @property
    def _match(self) -> Match:
        return self._saved.match

    def run(self) -> Match:
        # The steps under way still store what they have.
        with first_ctrl_c_calls(self._stop):
            self._sweep({})
            while self._left() > 0 and not self._is_over() and (plan := self._plan()):
                self._sweep(plan)
        if is_solved(self._match, self._settings):
            # A round that its step cut short has still done all that the match needs.
            for dice, record in self._match.records.items():
                if record.run.reason == TIME_LIMIT and record.run.gap is not None:
                    run = replace(record.run, target=None).ended("solved")
                    self._saved.write(dice, replace(record, run=run), {})
        return self._match

    def _stop(self) -> None:
        self._runner.stopped = True

    def _left(self) -> float:
        return self._deadline - time.monotonic()

    def _is_over(self) -> bool:
        solved = not self._untried and is_solved(self._match, self._settings)
        return solved or self._runner.stopped

    def _plan(self) -> dict[Dice, float]:
        """The rounds to solve in the next sweep, with the seconds for each."""
        match, time_left = self._match, self._left() * self._runner.width
        if self._untried:
            share = time_left / len(self._untried) / 2 if self._in_steps() else math.inf
            return {dice: min(self._seconds(dice), share) for dice in self._untried}
        reach = _reach(match)
        gains = {
            dice: reach[dice] * _own_width(match, dice) / (seconds + record.overhead)
            for dice, record in match.records.items()
            if (seconds := self._seconds(dice)) > 0 and self._stuck.get(dice) != self._payoffs(dice)
        }
        # Rounds whose payoffs move are measured again, which takes part of a step's overhead.
        moving = (dice for dice, each in match.rounds.items() if not each.stands_alone)
        time_left -= sum(match.records[dice].overhead for dice in moving) / 2
        plan = {}
        for dice in sorted(gains, key=gains.__getitem__, reverse=True):
            time_left -= match.records[dice].overhead
            if gains[dice] <= _WORTH_A_STEP * max(gains.values()) or time_left < _SHORTEST_STEP:
                break
            plan[dice] = min(self._seconds(dice), time_left)
            time_left -= plan[dice]
        return plan

    def _in_steps(self) -> bool:
        """Otherwise the solver gets all of a round's time in one step."""
        backend = self._solver.backend
        return backend is not None and backend.in_steps and not self._settings.exact

    def _seconds(self, dice: Dice) -> float:
        had = self._match.records[dice].seconds
        allowed = (self._settings.time_limit or math.inf) - (had - self._before[dice])
        if dice in self._retired or allowed < 0.05 * (self._settings.time_limit or 0):
            return 0
        step = min(max(_SHORTEST_STEP, 2 * had), _LONGEST_STEP)
        return min(allowed, step if self._in_steps() else math.inf)

    def _sweep(self, plan: Mapping[Dice, float]) -> None:
        """From the last rounds to the first. Those with as many dice go side by side."""
        rounds = self._match.rounds
        independent = all(each.stands_alone for each in rounds.values())
        for _, level in groupby(rounds, key=lambda dice: independent or sum(dice)):
            for step, done in self._runner.results(self._steps(list(level), plan)):
                known = self._match.records[step.round.dice]
                lost = replace(known, run=known.run.died("killed", KILLED))
                self._keep(step, *(done or (lost, {})))

    def _keep(self, step: RoundStep, record: RoundRecord, strategies: Mapping[int, Packed]) -> None:
        dice, reason = step.round.dice, record.run.reason
        before = _own_width(self._match, dice)
        self._saved.write(dice, record, strategies)
        if step.settings is None:
            return
        has_died = record.run.status == "failed" and record.run.death is not None
        if has_died and self._deaths[dice] < _MOST_RETRIES:
            self._deaths[dice] += 1
            return
        self._untried = [other for other in self._untried if other != dice]
        if reason not in (None, FALSE_CLAIM, PRECISION, TIME_LIMIT):
            self._retired.add(dice)
        elif reason != TIME_LIMIT and _own_width(self._match, dice) > _NO_GAIN * before:
            self._stuck[dice] = step.payoffs

    def _steps(self, level: list[Dice], plan: Mapping[Dice, float]) -> Iterator[RoundStep]:
        """Each is made when its turn comes, from what is known by then."""
        for dice in level:
            if self._is_over():
                return
            each, record = self._match.rounds[dice], self._match.records[dice]
            lowest, highest = zip(*self._match.later(dice), strict=True)
            settings = None
            time_left = _SOLVING_SHARE * self._left() - record.overhead
            if (seconds := min(plan.get(dice, 0), time_left)) > 0:
                exact = self._settings.exact and (each.stands_alone or lowest == highest)
                limit = None if math.isinf(seconds) else seconds
                gap = self._target(dice)
                settings = replace(self._settings, gap=gap, time_limit=limit, exact=exact)
            pairs = zip(record.guarantees, (lowest, highest), strict=True)
            stale = not each.stands_alone and any(g and g.payoffs != now for g, now in pairs)
            if settings or stale:
                read = partial(self._saved.read, dice)
                payoffs = self._payoffs(dice)
                yield RoundStep(each, read, (lowest, highest), payoffs, self._solver, settings)

    def _payoffs(self, dice: Dice) -> Payoffs:
        """A round that stands alone is played to win, unless that is proved to be the worse."""
        each, later = self._match.rounds[dice], self._match.later(dice)
        if each.stands_alone and later[-1].upper >= later[0].lower:
            return each.own_payoffs
        return self._match.middle_payoffs(dice)

    def _target(self, dice: Dice) -> float:
        """The gap at which a step ends. Each round that is played adds at most half of its own."""
        match, run = self._match, self._match.records[dice].run
        enough = min(1.0, 2 * self._settings.gap / (sum(match.start) - 1))
        own = _own_width(match, dice)
        if run.gap is None or not own or self._settings.exact:
            return enough
        gap = run.gap if match.rounds[dice].stands_alone else own
        excess = match.values[match.start].width - 2 * self._settings.gap
        # What would end the match by itself, with a little to spare.
        needed = gap * min(_LEAST_CUT, 1 - 1.1 * excess / (_reach(match)[dice] * own))
        return max(needed, min(enough, _DEEP_CUT * gap))


def _shares(match: Match, dice: Dice) -> tuple[float, ...]:
    count = len(match.rounds[dice].outcomes)
    return match.records[dice].shares or (1 / count,) * count


def _reach(match: Match) -> Mapping[Dice, float]:
    """About how likely each round is to be played: how much its width counts in the match's."""
    reach: Counter[Dice] = Counter({match.start: 1})
    for dice, each in reversed(list(match.rounds.items())):
        for outcome, share in zip(each.outcomes, _shares(match, dice), strict=True):
            reach[each.following(outcome)] += reach[dice] * share  # type: ignore[assignment]
    return reach


def _own_width(match: Match, dice: Dice) -> float:
    """About how wide a round's bounds would be if all later rounds were known exactly."""
    record = match.records[dice]
    at_most = record.interval(match.middle_payoffs(dice)).width
    if match.rounds[dice].stands_alone:
        return at_most
    later = zip(_shares(match, dice), match.later(dice), strict=True)
    inherited = sum(share * value.width for share, value in later)
    return min(at_most, max(record.run.gap or 0, match.values[dice].width - inherited))
