"""A report's section on speed."""

import math
from collections.abc import Iterator
from functools import partial

from nashcheck.support.document.cells import TONES, seconds_cell, share_cell
from nashcheck.support.document.digits import seconds_text
from nashcheck.support.document.model import (
    Block,
    Cell,
    CellValue,
    Heading,
    Paragraph,
    Picture,
    Table,
)
from nashcheck.support.document.text import counted
from nashcheck.support.grouping import grouped

from ..results.result_set import ResultSet
from ..results.timing import SHIFT_SECONDS, Race
from .figures import profile_figure, size_figure

_MOST_FIGURES = 4
_MOST_OPEN_ROWS = 30


def fastest_blocks(races: list[Race]) -> Iterator[Block]:
    """A sentence for each race that somebody won."""
    for race in _contested(races)[:_MOST_FIGURES]:
        if sentence := _fastest_sentence(race):
            yield Paragraph(f"To {race.target}{_where(race)}, {sentence}.")


def _contested(races: list[Race]) -> list[Race]:
    return [race for race in races if len(race.solvers) > 1]


def _where(race: Race) -> str:
    return f" ({race.conditions})" if race.conditions else ""


def _fastest_sentence(race: Race) -> str:
    games = race.common_games
    finishers = [
        solver
        for solver in race.solvers
        if games and all(race.time_to_target(game, solver) < math.inf for game in games)
    ]
    if not finishers:
        return ""
    first, *others = sorted(finishers, key=race.mean)
    best, many = race.mean(first), len(games) > 1
    took = f"in {seconds_text(best)} s" + (" in the shifted geometric mean" if many else "")
    if not others:
        everywhere = f" on all {len(games):,} games" if many else ""
        return f"only {first} got there{everywhere}, {took}"
    among = ""
    if many and len(finishers) < len(race.solvers):
        among = " of those that solved every game"
    runner_up = f"{others[0]} came next, in {seconds_text(race.mean(others[0]))} s"
    return f"the fastest solver{among} was {first}, {took}; {runner_up}"


def speed_blocks(result_set: ResultSet, races: list[Race]) -> list[Block]:
    text = (
        "Times are wall-clock seconds of building and solving, up to the first answer that the "
        "referee finds on target. Imports, compilation and the referee's checks are not counted."
    )
    if len({race.conditions for race in races}) > 1:
        text += " Timings from different machines are never ranked against each other."
    if any(not result.alone for result in result_set.results):
        text += " Runs marked as shared ran side by side with others, so their times are rough."
    blocks: list[Block] = []
    for number, race in enumerate(_contested(races)):
        blocks.append(Heading(f"To {race.target}, within {race.limits}{_where(race)}", 3))
        blocks += _race_blocks(race, result_set.solvers, drawn=number < _MOST_FIGURES)
    if pictures := list(_size_pictures(races, result_set.solvers)):
        blocks += [Heading("Time and memory against size", 3), *pictures[:_MOST_FIGURES]]
    return [Heading("Speed"), Paragraph(text), *blocks] if blocks else []


def _race_blocks(race: Race, solvers: list[str], drawn: bool) -> Iterator[Block]:
    count = len(race.common_games)
    if count > 1:
        yield _ranking(race)
    if count > 2 and drawn:
        caption = (
            f"Performance profile: the share of the {count:,} games on which a solver took at "
            "most so many times the fastest solver's time. Higher is better."
        )
        yield Picture(partial(profile_figure, race.ratios(), solvers), "profile", caption)
    rows: list[list[CellValue]] = [[game, *_times(race, game)] for game in race.games]
    caption = "Seconds to the target: the median, with the range of any repeats. The best is bold."
    yield Table(["game", *race.solvers], rows, caption, folded=len(rows) > _MOST_OPEN_ROWS)


def _ranking(race: Race) -> Table:
    games = race.common_games
    means = {solver: race.mean(solver) for solver in race.solvers}
    ratios, best = race.ratios(), min(means.values())
    rows: list[list[CellValue]] = [
        [
            solver,
            Cell(seconds_text(mean), mean, strong=mean == best),
            Cell(f"{mean / best:,.1f}", mean / best) if best > 1e-9 else None,
            share_cell(sum(ratio < math.inf for ratio in ratios[solver]), len(games)),
            ratios[solver].count(1),
        ]
        for solver, mean in sorted(means.items(), key=lambda item: item[1])
    ]
    caption = (
        f"Shifted geometric mean (by {SHIFT_SECONDS:g} s) over the {counted(len(games), 'game')} "
        "that every solver was given. A run that missed the target is charged the time limit."
    )
    return Table(["solver", "mean s", "times the best", "solved", "fastest on"], rows, caption)


def _times(race: Race, game: str) -> Iterator[Cell | None]:
    given = [solver for solver in race.solvers if (game, solver) in race.repeats]
    best = min(race.time_to_target(game, solver) for solver in given)
    for solver in race.solvers:
        repeats = race.repeats.get((game, solver), [])
        solved = [result.seconds for result in repeats if result.run.status == "solved"]
        fastest = bool(solved) and race.time_to_target(game, solver) == best < math.inf
        if cell := seconds_cell(solved):
            missed = len(repeats) - len(solved)
            text = f"{cell.text}, {missed} missed" if missed else cell.text
            yield Cell(text, cell.number, strong=fastest and len(given) > 1)
        elif repeats:
            status = repeats[0].run.status
            yield Cell(status, math.inf, tone=TONES[status])
        else:
            yield None


def _size_pictures(races: list[Race], solvers: list[str]) -> Iterator[Picture]:
    for alike in grouped(races, lambda race: (race.conditions, race.target)).values():
        solved = [r for race in alike for r in race.results if r.run.status == "solved"]
        if len({result.nodes for result in solved}) > 2:
            caption = (
                f"The runs that reached {alike[0].target}{_where(alike[0])}: the median of "
                "each solver on each game. Memory includes the interpreter and its libraries."
            )
            yield Picture(partial(size_figure, solved, solvers), "size", caption)
