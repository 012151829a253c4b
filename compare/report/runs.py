"""Tables of single runs, and a game's own section."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial

from nashcheck.games.support.numbers import fraction_text
from nashcheck.solvers.run.record import PHASES

from ..document.cells import TONES, gap_cell, seconds_cell, value_cell, word_cell
from ..document.digits import value_text
from ..document.model import Block, Bullets, Cell, Entry, Heading, Paragraph, Picture, Table
from ..study.result import Result
from .figures import bounds_figure, gap_figure
from .findings import Findings, GameResults, grouped
from .mistakes import mistakes_blocks

_COLUMNS = ["solver", "status", "value", "gap", "claimed", "build s", "solve s", "check s", "MB"]
_MACHINE = {
    "processor": "{}",
    "cores": "{} cores",
    "memory_gb": "{} GB",
    "system": "{}",
    "python": "Python {}",
}
_MOST_SERIES = 24
_MOST_CURVE_FIGURES = 2


def series(findings: Findings, game: GameResults) -> dict[str, list[Result]]:
    """A game's runs, with repeats together, each named by its solver and what sets it apart."""
    facts = [
        {key: value for key, value in asdict(result.settings).items() if key != "seed"}
        | {"on": findings.conditions(result)}
        for result in game.results
    ]
    varying = [key for key in facts[0] if any(each[key] != facts[0][key] for each in facts)]
    named: dict[str, list[Result]] = {}
    for result, own in zip(game.results, facts, strict=True):
        apart = ", ".join(_fact(key, own[key]) for key in varying)
        named.setdefault(result.run.solver + f" ({apart})" * bool(apart), []).append(result)
    return named


def _fact(key: str, value: object) -> str:
    if key == "on":
        return str(value)
    return f"{key}={value:g}" if isinstance(value, float) else f"{key}={str(value).lower()}"


def _worst(repeats: Sequence[Result]) -> Result:
    return max(
        repeats, key=lambda r: (bool(r.run.failed_claims), r.run.status != "solved", r.run.gap or 0)
    )


def _row(name: str, repeats: Sequence[Result]) -> list[Entry]:
    run = _worst(repeats).run
    if run.status == "skipped":
        return [name, word_cell(run.status), *[None] * (len(_COLUMNS) - 2)]
    claimed = None
    if run.claimed is not None and run.lower is not None and run.upper is not None:
        wrong = any(claim.claim == "value" for claim in run.failed_claims)
        text = (
            f"{run.claimed:.10g} (wrong)"
            if wrong
            else value_text(run.claimed, run.lower, run.upper)
        )
        claimed = Cell(text, run.claimed, tone="bad" if wrong else None)
    memory = max(result.run.peak_memory_mb or 0 for result in repeats)
    return [
        name,
        word_cell(run.status),
        value_cell(run.lower, run.upper, run.exact),
        gap_cell(run),
        claimed,
        *(seconds_cell([result.run.seconds[phase] for result in repeats]) for phase in PHASES),
        round(memory) or None,
    ]


def summary_blocks(findings: Findings, game: GameResults) -> Iterator[Block]:
    named = series(findings, game)
    yield Heading(game.name, 3)
    if len(findings.games) > 1 and (len(named) > 1 or game.judgement.verdict == "disagree"):
        verdict = game.judgement.verdict
        yield Paragraph(f"{verdict.capitalize()}: {game.judgement.sentence}", TONES[verdict])
    yield Table(_COLUMNS, [_row(name, repeats) for name, repeats in named.items()])
    remarks = [
        f"{name}: {text}"
        for name, repeats in named.items()
        for result in repeats
        for text in (result.run.reason, result.run.note)
        if text
    ]
    remarks += [f"Note: {note}" for result in game.results for note in result.notes]
    if remarks:
        yield Bullets(list(dict.fromkeys(remarks)))
    if game.name in findings.mistakes:
        yield from mistakes_blocks(findings.mistakes[game.name])


def game_blocks(findings: Findings, game: GameResults) -> Iterator[Block]:
    yield from summary_blocks(findings, game)
    worst = {name: _worst(repeats) for name, repeats in series(findings, game).items()}
    answered = [(name, r) for name, r in worst.items() if r.run.lower is not None][:_MOST_SERIES]
    if len(answered) > 1:
        runs = {name: result.run for name, result in answered}
        caption = "Each backend's bounds. The true value lies within all of them."
        yield Picture(partial(bounds_figure, runs), f"bounds {game.name}", caption)
    by_conditions = grouped(answered, lambda item: findings.conditions(item[1]))
    for conditions, members in list(by_conditions.items())[:_MOST_CURVE_FIGURES]:
        curves = {name: result for name, result in members if result.run.curve}
        if sum(len(result.run.curve) for result in curves.values()) > 1:
            where = f" ({conditions})" * (len(by_conditions) > 1)
            caption = f"The referee's gap against time on {game.name}{where}."
            yield Picture(
                partial(gap_figure, curves, findings.solvers), f"gap {game.name}", caption
            )


def every_run(findings: Findings) -> Table:
    rows = [
        [game.name, *_row(name, repeats), _worst(repeats).run.reason]
        for game in findings.games
        for name, repeats in series(findings, game).items()
    ]
    return Table(["game", *_COLUMNS, "reason"], rows, "Every solver on every game", folded=True)


def data_table(findings: Findings) -> Table:
    """A row for each run, unrounded, for programs."""
    plain = ("status", "reason", "value", "claimed", "lower", "upper", "gap", "exploitability")
    columns = [
        *("game", "verdict", "nodes", "solver", "version", "repeat", *plain, "exact", "iterations"),
        *(f"{phase}_seconds" for phase in PHASES),
        *(
            "cpu_seconds",
            "peak_memory_mb",
            "failed_claims",
            "target_gap",
            "time_limit",
            "seed",
            "machine",
            "alone",
        ),
    ]
    rows = []
    for game in findings.games:
        for result in game.results:
            run, settings = result.run, result.settings
            exact = None if run.exact is None else Cell(fraction_text(run.exact), float(run.exact))
            nodes = int(game.nodes) if game.nodes < 2**53 else game.nodes
            rows.append(
                [
                    *(game.name, game.judgement.verdict, nodes, run.solver, run.version),
                    *(result.repeat, *(getattr(run, key) for key in plain), exact, run.iterations),
                    *(run.seconds[phase] for phase in PHASES),
                    *(run.cpu_seconds, run.peak_memory_mb, "; ".join(map(str, run.failed_claims))),
                    *(settings.gap, settings.time_limit, settings.seed),
                    *(machine_text(result), result.alone),
                ]
            )
    return Table(columns, rows)


def machine_text(result: Result) -> str:
    facts = [
        form.format(result.machine[key]) for key, form in _MACHINE.items() if key in result.machine
    ]
    return ", ".join(facts) or "unknown"
