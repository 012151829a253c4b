"""`nashcheck benchmark`"""

import os
from collections.abc import Sequence
from dataclasses import asdict, replace

import click
from click.core import ParameterSource
from rich.text import Text

from nashcheck.compare.benchmark.results import GameBenchmark, Timing
from nashcheck.compare.benchmark.running import Benchmark
from nashcheck.compare.benchmark.suite import BENCHMARK_GAP, BENCHMARK_TIME_LIMIT, SUITE, Case
from nashcheck.compare.document.digits import gap_text, seconds_text
from nashcheck.compare.verdict import worst
from nashcheck.compare.workers.machine import machine, versions
from nashcheck.solvers.run.settings import Settings

from ..exit_codes import OF_VERDICT
from ..options import command_line, json_option, settings_options
from ..output import VERDICT_STYLES, print_json, print_table, say, say_verdict
from ..progress import progress_text, status
from ..views.runs import reason_text

_HEADER = (
    *("solver", "status", "threads", "runs", "gap", "build s", "solve s", "ratio"),
    *("CPU s", "CPU ratio", "check s", "MB", "cold s"),
)


@click.command("benchmark")
@click.argument("games", nargs=-1, metavar="[GAME]...")
@click.option(
    "-s",
    "--solver",
    "solvers",
    multiple=True,
    help="A solver from `nashcheck list`, liteefg or noregret; give it once for each. "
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
    cases = [Case(game) for game in games] or SUITE
    if solvers:
        cases = [replace(case, solvers=solvers) for case in cases]
    source = click.get_current_context().get_parameter_source
    given = {
        name: value
        for name, value in asdict(settings).items()
        if source(name) is ParameterSource.COMMANDLINE
    }
    counts = sorted(set(threads or (1, _usable_cores())))
    benchmark = Benchmark(cases, given, repeat, counts)
    measuring, results = benchmark.run(), []
    while True:
        # The spinner stops between games, so that each table is printed as it is ready.
        with status() as show:
            benchmark.on_step = show
            benchmark.on_progress = lambda progress: show(progress_text(progress))
            if (result := next(measuring, None)) is None:
                break
        results.append(result)
        if not as_json:
            _print_game(result)
    verdict = worst(result.judgement.verdict for result in results)
    if benchmark.interrupted:
        verdict = worst([verdict, "inconclusive"])
    if as_json:
        print_json(
            {
                "verdict": verdict,
                "games": [result.to_json() for result in results],
                "interrupted": benchmark.interrupted,
                "command": command_line(),
                "machine": machine(),
                "versions": versions(),
            }
        )
    else:
        _print_conditions(results)
    return OF_VERDICT[verdict]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _print_game(game: GameBenchmark) -> None:
    say(f"{game.game}, to a gap of {game.settings.gap:g}", "bold")
    rows = [_row(game, timing) for timing in game.timings]
    print_table(_HEADER, rows, right=range(2, len(_HEADER)))
    stops = [f"{t.solver}: {reason_text(t.worst)}" for t in game.timings if t.worst.reason]
    for remark in (*dict.fromkeys(stops), *(f"note: {note}" for note in game.notes)):
        say(remark, "dim")
    whole = f"Loading the game took {seconds_text(game.load_seconds)} s"
    if game.command_seconds is not None:
        whole += f", and the whole of `nashcheck solve` {seconds_text(game.command_seconds)} s"
    say(f"{whole}. Load average {game.system_load:.1f}.")
    say_verdict(game.judgement.verdict, game.judgement.sentence)
    say()


def _row(game: GameBenchmark, timing: Timing) -> list[str | Text]:
    run = timing.worst
    row: list[str | Text] = [timing.solver, Text(run.status, VERDICT_STYLES[run.status])]
    if run.status == "skipped":
        return row

    def seconds(what: str, with_range: bool = False) -> str:
        if (spread := timing.seconds(what)) is None:
            return ""
        median, least, most = map(seconds_text, spread)
        return f"{median} ({least}-{most})" if with_range and len(timing.runs) > 1 else median

    def ratio(what: str) -> str:
        if (times := game.ratio(timing, what)) is None:
            return ""
        return ("" if timing.solved else "> ") + (
            f"{times:,.0f}" if times >= 10 else f"{times:.2g}"
        )

    return [
        *row,
        *(str(timing.threads or ""), str(len(timing.runs))),
        "" if run.gap is None else gap_text(run.gap),
        *(seconds("build"), seconds("solve", with_range=True), ratio("solve")),
        *(seconds("cpu", with_range=True), ratio("cpu"), seconds("check")),
        f"{timing.peak_memory_mb:.0f}" if timing.peak_memory_mb else "",
        "" if timing.cold_seconds is None else seconds_text(timing.cold_seconds),
    ]


def _print_conditions(results: Sequence[GameBenchmark]) -> None:
    runs = [timing.runs[0] for game in results for timing in game.timings]
    libraries = ", ".join(dict.fromkeys(filter(None, (run.version for run in runs))))
    say("{cores} cores of {processor}, Python {python}; ".format(**machine()) + libraries, "dim")
    if any(game.system_load > _usable_cores() for game in results):
        say("The machine was busy: trust the CPU ratios, and not the wall clock's.", "yellow")
