"""`verify`: judges somebody's answer, be it a saved solution, a value or a policy."""

import copy
import math
from dataclasses import replace
from os import PathLike
from typing import Any

from nashcheck.games import InputError
from nashcheck.games.formats.saved import is_solution_file
from nashcheck.games.game import MAX_NODES
from nashcheck.solvers import Solution, load_solution
from nashcheck.solvers.loading import load_within, read_in_memory
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import VERIFY_GAP, DefaultGap, Settings

from ..liars_dice.match.match_file import is_match_file
from ..workers.pool import Show, Workers
from . import page  # noqa: F401 (it registers the page)
from .match import verify_match
from .policy import verify_policy
from .reference import Reference
from .result import Verification
from .saved import name_notes, verify_saved
from .value import Claim, verify_value

VERIFY_TIME_LIMIT = 60.0


def verify(
    subject: Any,
    *,
    value: Any = None,
    policy: Any = None,
    solver: Any = "auto",
    gap: float = VERIFY_GAP,
    time_limit: float | None = VERIFY_TIME_LIMIT,
    memory_limit: float | None = None,
    seed: int = 0,
    max_nodes: int = MAX_NODES,
) -> Verification:
    """Judge a solution (or its file) by itself, or a game's claimed `value` or `policy`.

    `value` is a number or its text. `policy` is a JSON or CSV file, a pair of dictionaries from
    infoset to mix (None for a player left out), a solution, an OpenSpiel policy, or whatever else
    `evaluate` takes, such as a function.
    """
    settings = Settings(gap, time_limit, memory_limit, seed, max_nodes=max_nodes)
    return verification(subject, value, policy, solver, settings)


def verification(
    subject: Any,
    value: Any,
    policy: Any,
    solver: Any,
    settings: Settings,
    show: Show = lambda text: None,
) -> Verification:
    if value is not None and policy is not None:
        raise InputError("give a value or a policy to judge, not both")
    is_gap_given = not isinstance(settings.gap, DefaultGap)
    # What is saved is held to a gap only if the user gives one.
    saved_target = settings.gap if is_gap_given else math.inf
    if isinstance(subject, str | PathLike) and is_match_file(subject):
        if value is not None or policy is not None:
            raise InputError("a saved match is judged by itself, with no --value or --policy")
        return verify_match(subject, saved_target, settings.memory_limit, show)
    claim = None if value is None else Claim.of(value)
    if isinstance(subject, str | PathLike) and is_solution_file(subject):
        subject = load_solution(subject)
    if isinstance(subject, Solution):
        if claim is None and policy is None:
            return verify_saved(subject, saved_target)
        game, known = subject.game, subject.profile
        if misnamed := name_notes(renamed := copy.copy(game)):
            game, renamed.notes = renamed, (*game.notes, *misnamed)
    else:
        game, known = load_within(subject, settings), None
    if dumped := read_in_memory(game.own_policy, policy, settings):
        game, policy = dumped.game, dumped.profile
        if dumped.gap and not is_gap_given:
            settings = replace(settings, gap=dumped.gap)
            dumped.notes.append("the target is the accuracy that was asked for; --gap sets another")
    with Workers(show) as workers:
        reference = Reference(game, load_solver(solver), settings.for_game(game), workers)
        if claim is not None:
            tolerance = settings.gap if is_gap_given else 0.0
            return verify_value(claim, reference, known, tolerance)
        if policy is not None:
            found = verify_policy(policy, reference)
            return replace(found, notes=(*(dumped.notes if dumped else ()), *found.notes))
    raise InputError(
        f"{game.name} is a game, not a saved solution: give a --value or a --policy to judge"
    )
