"""How `show` and `play` come by a solution: from a file, from the cache, or by solving."""

import contextlib
import copy
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nashcheck.games import InputError, TooLargeError
from nashcheck.games.display.units import target_notes
from nashcheck.games.formats.saved import is_solution_file
from nashcheck.solvers import Solution
from nashcheck.solvers.backends import BACKENDS
from nashcheck.solvers.cfr.street_sizes import size_notes
from nashcheck.solvers.loading import load_within
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.record import TIME_LIMIT
from nashcheck.solvers.run.settings import Refinement, Settings
from nashcheck.solvers.stored.cache import Cache, is_good_enough
from nashcheck.solvers.stored.solution import SavedSolution
from nashcheck.solvers.stored.solution_file import read_solution
from nashcheck.support.cache_folder import cache_folder
from nashcheck.support.document.digits import gap_text
from nashcheck.support.reaper import scratch_folder

from .exploit import exploit, locked_source
from .verifying.saved import checked
from .workers.job import Job
from .workers.pool import Show, Workers

# Without --time-limit, a game that takes longer is shown as far as it got.
SOLVE_SECONDS = 60.0
UNSET_TIME_LIMIT = f"{SOLVE_SECONDS:g}; none for a refinement or a proof"
# A compact strategy of more probabilities is shown at once, and not measured first.
_MOST_MEASURED = 20_000_000
_UNCHECKED = "The value and the gap are the file's, unchecked: `nashcheck verify {}` checks them."
# The refinements that `play` tries by itself: each with its time limit, and the most LP rows
# of a game that it is tried on.
_QUICK: tuple[tuple[Refinement, float, float], ...] = (
    ("quasi-perfect", 10, 3_000),
    ("punish", 30, float("inf")),
)


class Source:
    """A game's name or a saved solution. It loads first, so flags are checked before solving."""

    def __init__(
        self,
        name: str,
        solver: str,
        settings: Settings,
        no_cache: bool,
        gap_was_given: bool,
        warn: Show,
        lock: str | None = None,
    ) -> None:
        self._gap_was_given, self._warn = gap_was_given, warn
        self._solver, self._settings = load_solver(solver), settings
        if self._solver.refine:
            self._settings = replace(settings, refine=self._solver.refine)
            self._solver = replace(self._solver, refine=None)
        self._saved_path = name if is_solution_file(name) and lock is None else None
        # A user's own solver may have changed since it was last run.
        self._keeping = not (no_cache or self._saved_path) and self._solver.family in BACKENDS
        self._saved: Solution | None = None
        # Whether the figures are a file's own, which the referee has not measured.
        self.unchecked = False
        if self._saved_path:
            self._saved, warnings = self._opened(name)
            for warning in warnings:
                warn(warning)
        source = locked_source(name, lock)
        self.game = self._saved.game if self._saved else load_within(source, settings)
        self._settings = self._settings.for_game(self.game)
        for note in self.game.notes:
            warn(note)
        # Whether something that the user asked for by a flag was not reached.
        self.fell_short = False

    def solution(self, show: Show, refine_if_quick: bool = False) -> Solution | None:
        """None, after saying why, if there are no strategies at all."""
        settings = self._settings
        with self._folder() as folder, Workers(show) as workers:
            cache = Cache(folder, self.game, self._solver.source or self._solver.name)
            plain = self._saved or self._plain(cache, workers)
            if plain.profile is None:
                if plain.status == "skipped":
                    raise TooLargeError(str(plain.reason))
                self._warn(f"{self._solver.name} found no strategies: {plain.reason}")
                return None
            # A proof closes any gap, and says so itself if it fails.
            if self._saved and self._gap_was_given and not settings.exact:
                self._note_missed_gap(plain, ", as it was saved")
            if settings.refine or settings.exact:
                wanted = self._refined_or_proved(plain, settings, cache, workers)
                self.fell_short |= wanted is None
                return wanted or plain
            if refine_if_quick and not self._saved:
                return self._quickly_refined(plain, cache, workers) or plain
            return plain

    def exploit_of(self, player: int, show: Show) -> Solution | None:
        """The best response to a locked player who otherwise plays as without the locks."""
        unlocked = copy.copy(self)
        unlocked.game = self.game.unlocked or self.game
        unlocked._saved = unlocked._saved_path = None
        if self._saved and self._saved.run.target and not self._gap_was_given:
            # As `solve` did, so that the two give one figure.
            unlocked._settings = replace(self._settings, gap=self._saved.run.target)
        before = unlocked.solution(show)
        self.fell_short, self.unchecked = unlocked.fell_short, False
        return before and exploit(self.game, player, before.strategies)

    def _opened(self, path: str) -> tuple[Solution, list[str]]:
        game, run, profile = read_solution(path, mapped=True)
        is_large = all(s.compact_arrays for s in profile) and profile[0].size > _MOST_MEASURED
        if not is_large or run.exact is not None or run.refine:
            return checked(SavedSolution(game, run, profile))
        self.unchecked = True
        return Solution(game, run, profile, stated=True), [_UNCHECKED.format(path)]

    @contextlib.contextmanager
    def _folder(self) -> Iterator[Path]:
        if self._keeping:
            with contextlib.suppress(OSError):
                cache_folder().mkdir(parents=True, exist_ok=True)
            if cache_folder().is_dir() and os.access(cache_folder(), os.W_OK):
                yield cache_folder()
                return
            self._warn(f"nothing is kept, as the cache folder {cache_folder()} cannot be written")
            self._keeping = False
        with scratch_folder() as scratch:
            yield scratch

    def _plain(self, cache: Cache, workers: Workers) -> Solution:
        limit = self._settings.time_limit or SOLVE_SECONDS
        settings = replace(self._settings, time_limit=limit, exact=False, refine=None)
        for warning in (*target_notes(self.game, settings.gap), *settings.warnings(self.game)):
            self._warn(warning)
        found, path = cache.get("plain"), str(cache.path("plain"))
        if found is None or not is_good_enough(found, settings):
            for note in size_notes(self.game):
                self._warn(note)
            resume = path if found else None
            job = Job(self.game, self._solver, settings, True, cache.output("plain"), resume)
            found = workers.run(job)
            if found.profile is None and (checkpoint := cache.get("plain")):
                found = replace(checkpoint, run=replace(checkpoint.run, reason=found.reason))
            if workers.save_error:
                self._warn(str(workers.save_error))
            cache.trim()
        more = "goes on from here" if self._keeping else "gets closer"
        advice = f"; a longer --time-limit {more}" if found.reason == TIME_LIMIT else ""
        self._note_missed_gap(found, f" ({found.reason}){advice}")
        return found

    def _note_missed_gap(self, found: Solution, why: str) -> None:
        if found.gap is not None and found.gap > self._settings.gap:
            self._warn(f"the gap is {gap_text(found.gap)}, short of {self._settings.gap:g}{why}")
            self.fell_short = self._gap_was_given

    def _refined_or_proved(
        self,
        plain: Solution,
        settings: Settings,
        cache: Cache,
        workers: Workers,
        quiet: bool = False,
    ) -> Solution | None:
        """`plain`, refined or proved as `settings` ask; None where that cannot be had."""
        assert plain.gap is not None
        if plain.gap > settings.gap:
            # A run that was stopped short is refined within about the gap that it reached.
            settings = replace(settings, gap=1.05 * plain.gap)
        qualities: list[str] = [settings.refine] if settings.refine else []
        if settings.exact:
            qualities.append("exact")
        kind = "-".join(qualities)
        for known in (plain, cache.get(kind)):
            if known and _is_as_asked(known, settings):
                return known
        if workers.interrupted or (quiet and cache.was_slow(kind)):
            return None
        start = self._saved_path or str(cache.path("plain"))
        resume = start if os.path.exists(start) else None
        found = workers.run(Job(self.game, self._solver, settings, True, resume=resume))
        if found.profile is None or not _is_as_asked(found, settings):
            if not quiet:
                reason = found.reason or "the proof needs other strategies"
                self._warn(f"these strategies are not {' and '.join(qualities)}: {reason}")
            elif not workers.interrupted:
                cache.note_slow(kind)
            return None
        try:
            cache.put(kind, found)
        except InputError as error:
            self._warn(str(error))
        return found

    def _quickly_refined(self, plain: Solution, cache: Cache, workers: Workers) -> Solution | None:
        for refine, seconds, most_rows in _QUICK:
            if self.game.size.lp_rows <= most_rows or cache.path(refine).exists():
                settings = replace(self._settings, refine=refine, time_limit=seconds)
                if found := self._refined_or_proved(plain, settings, cache, workers, quiet=True):
                    return found
        return None


def _is_as_asked(solution: Solution, settings: Settings) -> bool:
    return (
        settings.refine in (None, solution.run.refine)
        and (solution.exact is not None or not settings.exact)
        and solution.gap is not None
        and solution.gap <= settings.gap
    )
