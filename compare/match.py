"""A whole match of Liar's Dice: a round's loser gives up a die, and opens the next round."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from nashcheck.games import LiarsDice
from nashcheck.games.support.numbers import float_above, float_below, fraction_text
from nashcheck.solvers.registry import Solver
from nashcheck.solvers.run.record import Run
from nashcheck.solvers.run.settings import Settings

from .workers.job import Job
from .workers.pool import OnProgress, Workers

# The opener's dice, then the other player's.
Dice = tuple[int, int]


class Odds(NamedTuple):
    """Bounds on a chance."""

    lower: Fraction
    upper: Fraction

    @property
    def floats(self) -> tuple[float, float]:
        return float_below(self.lower), float_above(self.upper)

    @property
    def exact(self) -> Fraction | None:
        return self.lower if self.lower == self.upper else None

    def to_json(self) -> dict[str, Any]:
        lower, upper = self.floats
        exact = None if self.exact is None else fraction_text(self.exact)
        return {"lower": lower, "upper": upper, "gap": upper - lower, "exact": exact}


def rounds_of(start: Dice) -> list[Dice]:
    """Every round that can come up, those with fewer dice first."""
    found, pending = set(), [start]
    while pending:
        opener, other = dice = pending.pop()
        if opener and other and dice not in found:
            found.add(dice)
            pending += [(opener - 1, other), (other - 1, opener)]
    return sorted(found, key=lambda dice: (sum(dice), dice))


def round_odds(run: Run) -> Odds:
    """The opener's chance of winning a round, which pays 1 or -1."""
    if run.exact is not None:
        return Odds((1 + run.exact) / 2, (1 + run.exact) / 2)
    if run.lower is None or run.upper is None:
        return Odds(Fraction(0), Fraction(1))
    return Odds((1 + Fraction(max(run.lower, -1))) / 2, (1 + Fraction(min(run.upper, 1))) / 2)


def match_odds(rounds: Mapping[Dice, Odds]) -> dict[Dice, Odds]:
    """For each round, its opener's chance of winning the match."""
    odds: dict[Dice, Odds] = {}
    beaten = Odds(Fraction(0), Fraction(0))
    for opener, other in sorted(rounds, key=sum):
        lost = odds[opener - 1, other] if opener > 1 else beaten
        rival = odds[other - 1, opener] if other > 1 else beaten
        won, chance = Odds(1 - rival.upper, 1 - rival.lower), rounds[opener, other]
        # A round's bounds hold only if both play to win it. Where losing it could be the better
        # outcome, `min` and `max` keep the match's bounds true.
        odds[opener, other] = Odds(
            min(won.lower, lost.lower + chance.lower * (won.lower - lost.lower)),
            max(lost.upper, lost.upper + chance.upper * (won.upper - lost.upper)),
        )
    return odds


@dataclass(frozen=True)
class Match:
    start: Dice
    games: Mapping[Dice, LiarsDice]
    runs: Mapping[Dice, Run]
    settings: Settings

    @cached_property
    def odds(self) -> dict[Dice, Odds]:
        return match_odds({dice: round_odds(run) for dice, run in self.runs.items()})

    @property
    def solved(self) -> bool:
        lower, upper = self.odds[self.start]
        return upper - lower <= (0 if self.settings.exact else self.settings.gap)

    def to_json(self) -> dict[str, Any]:
        rounds = [
            {"game": self.games[dice].name, "match": self.odds[dice].to_json(), **run.to_json()}
            for dice, run in self.runs.items()
        ]
        return {
            "game": self.games[self.start].name,
            "status": "solved" if self.solved else "stopped",
            **self.odds[self.start].to_json(),
            "rounds": rounds,
        }


def solve_match(
    start: Dice, sides: int, rule: str, solver: Solver, settings: Settings, on_progress: OnProgress
) -> Match:
    """`settings.gap` is the target for the chance of winning, and the limits are for each round."""
    LiarsDice(start, sides, rule)  # refuses bad numbers before the rounds are listed
    games = {dice: LiarsDice(dice, sides, rule) for dice in rounds_of(start)}
    # Each round that is played adds at most half its own gap.
    each = replace(settings, gap=min(1.0, 2 * settings.gap / (sum(start) - 1)))
    with Workers() as workers:
        runs = {
            dice: workers.run_or_skip(Job(game, solver, each), on_progress).run
            for dice, game in games.items()
        }
    return Match(start, games, runs, settings)
