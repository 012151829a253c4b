"""A solution as a notebook shows it: its figures, and the first infosets of each strategy."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from html import escape
from itertools import islice

from nashcheck.games.game import Game, count_text
from nashcheck.games.strategy import Mix, Profile
from nashcheck.games.support.numbers import number_text

from ..run.record import Run

_INFOSETS_A_PLAYER = 10
_LEAST_SHOWN = 1e-6


def solution_html(game: Game, run: Run, profile: Profile | None) -> str:
    status = run.status + (f" ({run.reason})" if run.reason else "")
    figures = [("game", game.name), ("solver", run.solver), ("status", status)]
    if run.exact is not None:
        figures.append(("value", f"{number_text(run.exact)}, proved"))
    elif run.gap is not None:
        figures += [("bounds", f"[{run.lower!r}, {run.upper!r}]"), ("gap", f"{run.gap:.2g}")]
    tables = _table((), figures)
    for strategy in profile or ():
        shown = list(islice(strategy.mixes(), _INFOSETS_A_PLAYER))
        rows = [(infoset, _mix_text(mix)) for infoset, mix in shown]
        if more := game.size.infosets[strategy.player] - len(shown):
            rows.append((f"and {count_text(more)} more", ""))
        tables += _table((f"player {strategy.player + 1}'s infoset", "mix"), rows)
    # The classes keep a notebook from reading a name with dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{tables}</div>'


def _mix_text(mix: Mix) -> str:
    return ", ".join(
        f"{action} {p}"
        if isinstance(p, Fraction) and p.denominator < 1e6
        else f"{action} {float(p):.4g}"
        for action, p in mix.items()
        if p >= _LEAST_SHOWN
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        inner = "".join(f'<{tag} style="text-align:left">{escape(c)}</{tag}>' for c in cells)
        return f"<tr>{inner}</tr>" if cells else ""

    return f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"
