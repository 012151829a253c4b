"""A game as a notebook shows it, and the pieces that other displays share."""

import base64
import io
from collections.abc import Iterable, Sequence
from html import escape

from ..game import Game, count_text
from ..strategy import Profile

# A notebook draws the tree unasked only if it fits a screen or two.
_MOST_NODES_SHOWN = 80


def game_html(game: Game) -> str:
    size, (least, greatest) = game.size, game.payoff_range
    facts = [
        ("game", game.name),
        ("rules", game.rules),
        ("nodes", f"{count_text(size.nodes)}, of which {count_text(size.terminals)} end the game"),
        ("infosets", " and ".join(map(count_text, size.infosets))),
        ("sequences", " and ".join(map(count_text, size.sequences))),
        ("player 1 gets", f"from {least:g} to {greatest:g}"),
        *(("note", note) for note in game.notes),
    ]
    return section(table((), [fact for fact in facts if fact[1]]) + small_tree(game, None))


def small_tree(game: Game, profile: Profile | None) -> str:
    if game.size.nodes > _MOST_NODES_SHOWN:
        return ""
    from .tree_figure import tree_figure

    picture = io.BytesIO()
    tree_figure(game, profile).savefig(picture, format="svg", metadata={"Date": None})
    data = base64.b64encode(picture.getvalue()).decode()
    return f'<img alt="The game tree" src="data:image/svg+xml;base64,{data}">'


def section(html: str) -> str:
    # The classes keep a notebook from reading a name with dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        inner = "".join(f'<{tag} style="text-align:left">{escape(c)}</{tag}>' for c in cells)
        return f"<tr>{inner}</tr>" if cells else ""

    return f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"
