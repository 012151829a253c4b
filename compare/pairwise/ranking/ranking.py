"""`rank`: all that is found about one contest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.document.display import document_of
from nashcheck.support.document.writers import write_document
from nashcheck.support.errors import InputError
from nashcheck.support.files import PathLike
from nashcheck.support.numbers import fraction_text
from nashcheck.support.records import JSON_FORMAT, as_json
from nashcheck.support.tables.options import Columns, DecimalMark, Labels, TableOptions

from ..cycles import CYCLES, Cycle, check_cycle_limit, layers, signs, strongest_cycles
from ..lottery import Weight, cyclic_share, lotteries, lottery_json
from ..results.contest import Contest, Kind
from ..results.sources import load_contest
from .cross_check import SOLVERS, CrossCheck, cross_check
from .stability import MAX_RESAMPLES, RESAMPLES, Stability, stability


@dataclass(frozen=True, repr=False)
class Ranking:
    contest: Contest
    # By tier, then by weight in the tier's lottery, then by total margin.
    order: list[str]
    # The entry that beats every other, if there is one.
    winner: str | None
    cycles: list[Cycle]
    more_cycles: bool
    # The sets of entries that cycles tie together.
    groups: list[list[str]]
    lottery: dict[str, Weight]
    unique: bool
    entropy_gap: float
    tiers: list[dict[str, Weight]]
    ratings: dict[str, Weight]
    cyclic_share: float
    never_met: list[tuple[str, str]]
    stability: Stability | None
    check: CrossCheck | None

    def report(self, path: PathLike, *, force: bool = False) -> None:
        """Write a report, in the format that the file's extension names."""
        write_document(document_of(self), path, force)

    def to_json(self) -> dict[str, Any]:
        contest = self.contest
        unknown = ~contest.met & ~np.eye(len(contest.names), dtype=bool)
        margins: list[list[str | None]] = [[*map(fraction_text, row)] for row in contest.margins]
        for a, b in np.argwhere(unknown):
            margins[a][b] = None
        return {
            "format": JSON_FORMAT,
            "source": contest.name,
            "kind": contest.kind,
            "entries": contest.names,
            "margins": margins,
            "never_met": [list(pair) for pair in self.never_met],
            "winner": self.winner,
            "order": self.order,
            "cycles": [cycle.to_json() for cycle in self.cycles],
            "more_cycles": self.more_cycles,
            "groups": self.groups,
            **lottery_json(self.lottery, self.unique, self.entropy_gap),
            "tiers": [list(tier) for tier in self.tiers],
            "ratings": {name: float(rating) for name, rating in self.ratings.items()},
            "cyclic_share": self.cyclic_share,
            "stability": as_json(self.stability),
            "check": as_json(self.check),
            "notes": list(contest.notes),
        }

    def __repr__(self) -> str:
        found = f"{self.winner} wins" if self.winner else "no Condorcet winner"
        return f"<Ranking of {len(self.order)} entries: {found}>"


def rank(
    source: Any,
    names: Sequence[str] | None = None,
    *,
    kind: Kind | None = None,
    cycles: int = CYCLES,
    resamples: int = RESAMPLES,
    seed: int = 0,
    solvers: Sequence[Any] = SOLVERS,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    cells: str | None = None,
    columns: Columns | None = None,
    labels: Labels | None = None,
    encoding: str | None = None,
    average: bool = False,
) -> Ranking:
    """Rank entries that were compared in pairs.

    `source` is a file, a data frame, a square table with its `names`, a list of `(winner, loser)`,
    or ballots such as `{"A > B > C": 3}`. With no `solvers` the lottery is not cross-checked.
    """
    options = TableOptions(sheet, decimal, cells, columns, labels, encoding)
    contest = load_contest(source, names, kind, options, average)
    return rank_contest(contest, cycles, resamples, solvers, Settings(seed=seed))


def rank_contest(
    contest: Contest,
    most_cycles: int,
    resamples: int,
    solvers: Sequence[Any],
    settings: Settings,
    on_progress: Callable[[str], None] = lambda text: None,
) -> Ranking:
    check_cycle_limit(most_cycles)
    if not isinstance(resamples, int) or not 0 <= resamples <= MAX_RESAMPLES:
        raise InputError(f"resamples must number 0 to {MAX_RESAMPLES:,}, not {resamples!r}")
    backends = [load_solver(solver) for solver in solvers]
    names, floats = contest.names, np.array(contest.margins, dtype=float)
    beats = signs(contest.margins) > 0
    on_progress("finding cycles")
    cycles, more = strongest_cycles(names, contest.margins, most_cycles, contest.chances)
    found = lotteries(
        contest.margins, None, lambda left: on_progress(f"tiers: {left} entries left")
    )
    totals = floats.sum(axis=1).round(12)
    tiers = [
        sorted(t.items(), key=lambda e: (-round(float(e[1]), 7), -totals[e[0]], e[0]))
        for t in found.tiers
    ]
    order = [entry for tier in tiers for entry, _ in tier]
    weights = [found.tiers[0].get(entry, Fraction(0)) for entry in range(len(names))]
    check = None
    if backends:
        check = cross_check(floats, [*map(float, weights)], backends, settings, on_progress)
    return Ranking(
        contest=contest,
        order=[names[entry] for entry in order],
        winner=names[order[0]] if beats[order[0]].sum() == len(names) - 1 else None,
        cycles=cycles,
        more_cycles=more,
        groups=[[names[e] for e in g] for layer in layers(beats) for g in layer if len(g) > 1],
        lottery=dict(zip(names, weights, strict=True)),
        unique=found.unique,
        entropy_gap=found.entropy_gap,
        tiers=[{names[entry]: weight for entry, weight in tier} for tier in tiers],
        ratings=dict(zip(names, found.ratings, strict=True)),
        cyclic_share=cyclic_share(floats, contest.met),
        never_met=[(names[a], names[b]) for a, b in np.argwhere(np.triu(~contest.met, 1))],
        stability=stability(contest, order, cycles, resamples, settings.seed, on_progress),
        check=check,
    )
