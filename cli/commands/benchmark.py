"""`nashcheck benchmark`"""

from collections.abc import Sequence
from dataclasses import asdict

import click

from nashcheck.compare.benchmark.results import Timings
from nashcheck.compare.benchmark.running import Benchmark
from nashcheck.compare.benchmark.suite import BENCHMARK_GAP, BENCHMARK_TIME_LIMIT, cases_of
from nashcheck.compare.workers.machine import machine
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.document.digits import seconds_text
from nashcheck.support.machine import usable_cores

from ..exit_codes import OF_VERDICT
from ..options import command_line, json_option, settings_options, solvers_option, was_given
from ..output import print_json, say, say_verdict
from ..progress import status
from ..views.runs import print_runs


@click.command("benchmark")
@click.argument("games", nargs=-1, metavar="[GAME]...")
@solvers_option(
    help="A solver from `nashcheck list`; give it once for each. "
    "Ratios are to the first.  [default: cfr and the three peers]",
)
@click.option(
    "--repeat", type=click.IntRange(min=1), default=5, help="The most runs of each.  [default: 5]"
)
@click.option(
    "--threads",
    type=click.IntRange(1, 1024),
    multiple=True,
    help="A count of threads; give it once for each.  [default: 1, and every core]",
)
@settings_options(BENCHMARK_GAP, BENCHMARK_TIME_LIMIT)
@json_option
def command(
    games: tuple[str, ...],
    solvers: tuple[str, ...],
    repeat: int,
    threads: tuple[int, ...],
    settings: Settings,
    as_json: bool,
) -> int:
    """Time our solver against OpenSpiel, LiteEFG and noregret on each GAME.

    With no GAME, the standard games, each with its own gap and time limit: about half an hour.
    LiteEFG and noregret are downloaded on first use, each into an environment of its own in the
    cache folder. Each gets the rule that pilot runs find fastest, unless you name one.
    """
    # The standard games have their own gaps and limits, which only a flag overrules.
    given = {name: value for name, value in asdict(settings).items() if games or was_given(name)}
    benchmark = Benchmark(cases_of(games, solvers), given, repeat, threads)
    measuring = benchmark.run()
    while True:
        # The spinner stops between games, so that each table is printed as it is ready.
        with status() as show:
            benchmark.workers.show = show
            if (result := next(measuring, None)) is None:
                break
        if not as_json:
            _print_game(result)
    if as_json:
        print_json(benchmark.to_json(command_line()))
    else:
        _print_conditions(benchmark.results)
    return OF_VERDICT[benchmark.verdict]


def _print_game(timed: Timings) -> None:
    game = timed.game
    say(f"{game.game}, to a gap of {timed.settings.gap:g}", "bold")
    notes = [f"note: {note}" for note in game.notes]
    print_runs(timed.table(), [timing.worst for timing in timed.timings], notes)
    whole = f"Loading the game took {seconds_text(timed.load_seconds)} s"
    if timed.command_seconds is not None:
        whole += f", and the whole of `nashcheck solve` {seconds_text(timed.command_seconds)} s"
    say(f"{whole}. Load average {timed.system_load:.1f}.")
    say_verdict(game.verdict, game.judgement.sentence)
    say()


def _print_conditions(results: Sequence[Timings]) -> None:
    runs = [timing.runs[0] for game in results for timing in game.timings]
    libraries = ", ".join(dict.fromkeys(filter(None, (run.version for run in runs))))
    say("{cores} cores of {processor}, Python {python}; ".format(**machine()) + libraries, "dim")
    if any(game.system_load > usable_cores() for game in results):
        say("The machine was busy: trust the CPU ratios, and not the wall clock's.", "yellow")
