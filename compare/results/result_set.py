"""What a report is about: the results of a study, a comparison or a solution, game by game."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Literal, Self

from nashcheck.support.grouping import grouped, numbered

from ..verdict import Verdict, worst
from .game_runs import GameRuns
from .result import Origin, Result


@dataclass(frozen=True)
class ResultSet:
    games: Sequence[GameRuns]  # each has a name of its own, and at least one run
    origin: Origin
    interrupted: bool = False

    @classmethod
    def of_results(cls, results: Sequence[Result], origin: Origin | None = None) -> Self:
        """By default their origin is the study that wrote the last of them."""
        by_game = grouped(_told_apart(results), lambda result: result.game)
        games = [GameRuns.of_results(game, own) for game, own in by_game.items()]
        return cls(games, origin or results[-1].study)

    @cached_property
    def results(self) -> list[Result]:
        return [result for game in self.games for result in game.results]

    @cached_property
    def solvers(self) -> list[str]:
        return list(dict.fromkeys(result.run.solver for result in self.results))

    @cached_property
    def missing(self) -> int:
        """How many runs the studies lack. A file may hold several studies, or one twice."""
        if not self.results:
            return self.origin.runs or 0
        missing = 0
        for results in grouped(self.results, lambda result: result.study.file).values():
            stored = {result.key or place for place, result in enumerate(results)}
            planned = max(result.study.runs or 0 for result in results)
            missing += max(0, planned - len(stored))
        return missing

    @property
    def verdict(self) -> Verdict | Literal["unfinished"]:
        """While runs are missing, only a failed check is final."""
        verdict = worst(game.verdict for game in self.games)
        return "unfinished" if self.missing and verdict != "disagree" else verdict

    @cached_property
    def machines(self) -> dict[str, str]:
        """A short name for each machine, by its `machine_key`."""
        keys = dict.fromkeys(machine_key(result) for result in self.results)
        return {key: f"machine {number}" for number, key in enumerate(keys, 1)}

    def conditions(self, result: Result) -> str:
        """Timings may be compared only where this is the same."""
        machine = self.machines[machine_key(result)]
        return machine if result.alone else f"{machine}, shared"

    def series(self, game: GameRuns, timed: bool = True) -> dict[str, list[Result]]:
        """A game's runs, seeds and repeats together, by solver and what sets them apart.

        Their machines set them apart only where they are to be `timed`.
        """
        described = [_settings_as_text(each) for each in game.results]
        if timed:
            for facts, result in zip(described, game.results, strict=True):
                facts.append(self.conditions(result))
        shared = set.intersection(*map(set, described))
        named: dict[str, list[Result]] = {}
        for result, facts in zip(game.results, described, strict=True):
            name = result.run.solver
            if apart := [fact for fact in facts if fact not in shared]:
                name += f" ({', '.join(apart)})"
            named.setdefault(name, []).append(result)
        return named


def machine_key(result: Result) -> str:
    return json.dumps(dict(result.machine), sort_keys=True)


def _settings_as_text(result: Result) -> list[str]:
    """Each as `key=value`, but for the seed."""
    return [
        f"{key}={value:.15g}" if isinstance(value, float) else f"{key}={str(value).lower()}"
        for key, value in asdict(result.settings).items()
        if key != "seed"
    ]


def _told_apart(results: Sequence[Result]) -> list[Result]:
    """Different games that share a name, as in two files joined, are numbered."""
    known: dict[str, dict[str, int]] = {}
    renamed = []
    for result in results:
        numbers = known.setdefault(result.game, {})
        number = numbers.setdefault(result.fingerprint, len(numbers) + 1)
        renamed.append(replace(result, game=numbered(result.game, number)))
    return renamed
