"""`nashcheck solve`"""

from dataclasses import replace

import click

from nashcheck.compare.exploit import lock_effects, locked_source
from nashcheck.compare.workers.job import Job
from nashcheck.compare.workers.pool import Workers
from nashcheck.games.display.units import target_notes
from nashcheck.games.game import Game
from nashcheck.solvers import load_solution
from nashcheck.solvers.cfr.street_sizes import size_notes
from nashcheck.solvers.loading import Unloaded, load_for_run
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.record import Run
from nashcheck.solvers.run.settings import Settings
from nashcheck.solvers.stored.saving import Saver
from nashcheck.solvers.stored.solution_file import read_stated
from nashcheck.support.errors import InputError, WorseError
from nashcheck.support.file_kinds import SOLUTION
from nashcheck.support.files import Output, check_place, is_same_file, remove_drafts

from ..exit_codes import HOLDS, INCONCLUSIVE, REFUTED
from ..options import (
    budget_options,
    exact_option,
    force_option,
    json_option,
    lock_option,
    refine_option,
    settings_options,
    solver_option,
)
from ..output import print_json, say_written, warn
from ..progress import status
from ..views.locks import print_lock_effects
from ..views.runs import print_run


@click.command("solve")
@click.argument("name", metavar="GAME")
@solver_option
@click.option("--save", metavar="FILE", help="Keep the solution here, also while it runs.")
@click.option("--resume", metavar="FILE", help="Start from a saved solution of this game.")
@lock_option
@exact_option
@refine_option
@budget_options
@settings_options()
@force_option
@json_option
def command(
    name: str,
    solver: str,
    save: str | None,
    resume: str | None,
    lock: str | None,
    settings: Settings,
    as_json: bool,
) -> int:
    """Solve GAME, with proved bounds on its value. Ctrl-C gives the best so far."""
    chosen = load_solver(solver)
    if save:
        check_place(save)
    with status("loading"):
        game, settings = load_for_run(locked_source(name, lock), settings)
        if resume:
            _check_resumable(resume, game)
    output = _checked_output(save, resume, game) if save else None
    notes = [*target_notes(game, settings.gap), *size_notes(game)]
    notes += [*game.notes, *settings.warnings(game)]
    for note in notes:
        warn(note)
    with status() as show, Workers(show, warn) as workers:
        run = workers.run(Job(game, chosen, settings, save=output, resume=resume)).run
        unsaved, effects = workers.save_error, None
        if run.gap is not None and game.locks:
            effects = lock_effects(game, settings, run.total_seconds, workers)
    if isinstance(unsaved, WorseError):
        notes.append(str(unsaved))
    if as_json:
        locks = {"locks": effects.to_json()} if effects else {}
        print_json({"game": game.name, **run.to_json(), **locks, "notes": notes})
    else:
        print_run(game, run)
        if effects:
            print_lock_effects(game, run, effects)
    if isinstance(unsaved, WorseError):
        warn(str(unsaved))
    elif unsaved:
        raise unsaved
    elif save and run.gap is None:
        warn(f"there is no answer, so {save} was not written")
    elif save and not _holds(save, run):
        warn(f"the run ended before its last answer was written to {save}")
    elif not as_json:
        say_written(save)
    if run.failed_claims:
        return REFUTED
    return HOLDS if run.finished else INCONCLUSIVE


def _checked_output(save: str, resume: str | None, game: Game) -> Output:
    output = Output(save, SOLUTION, continued=is_same_file(save, resume))
    if not isinstance(game, Unloaded):
        Saver(output, game).check()
    remove_drafts(save)
    return replace(output, force=output.forced)  # The worker knows nothing of --force.


def _holds(path: str, run: Run) -> bool:
    stated = read_stated(path)
    return stated is not None and stated[2].gap == run.gap


def _check_resumable(path: str, game: Game) -> None:
    saved = load_solution(path).game
    if saved.fingerprint != game.fingerprint:
        raise InputError(f"{path} holds a solution of another game, {saved.name}")
