"""A game as a notebook shows it."""

from functools import partial, singledispatch
from typing import TYPE_CHECKING

from nashcheck.support.document.display import document_of, figure_of
from nashcheck.support.document.model import Document, Picture, facts_table

from ..game import Game, count_text
from ..state.graph import StateGraph
from ..strategy import Profile
from .views import draws_views

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A notebook draws the tree unasked only if it fits a screen or two.
_MOST_NODES_SHOWN = 80


@document_of.register
def game_document(game: Game) -> Document:
    size = game.size
    least, greatest = game.payoff_range
    bound = "" if game.counts_infosets else "at most "
    facts = [
        ("game", game.name),
        ("rules", game.rules),
        ("nodes", f"{count_text(size.nodes)}, of which {count_text(size.terminals)} end the game"),
        ("infosets", bound + " and ".join(map(count_text, size.infosets))),
        ("sequences", bound + " and ".join(map(count_text, size.sequences))),
        ("player 1 gets", f"from {least:g} to {greatest:g}"),
        *(("note", note) for note in game.notes),
    ]
    return Document(game.name, [facts_table(facts), *small_tree(game, None)])


@figure_of.register(Game)
def game_figure(game: Game, profile: Profile | None) -> "Figure":
    from .tree_figure import tree_figure  # matplotlib loads slowly

    return tree_figure(game, profile)


@figure_of.register(StateGraph)
def state_figure(game: StateGraph, profile: Profile | None) -> "Figure":
    """A profile is drawn by its views, unless the tree is small and they have no pictures."""
    from .view_figure import view_figure  # matplotlib loads slowly

    if profile and (draws_views(game) or game.size.nodes > _MOST_NODES_SHOWN):
        return view_figure(game, profile)
    return game_figure(game, profile)


@singledispatch
def drawn_profile(game: Game, profile: Profile) -> list[Picture]:
    """The picture that a notebook or a page shows of a profile unasked, if any."""
    return small_tree(game, profile)


@drawn_profile.register
def _drawn_views(game: StateGraph, profile: Profile) -> list[Picture]:
    caption = "Each player's first decisions"
    return [Picture(partial(state_figure, game, profile), "decisions", caption)]


def small_tree(game: Game, profile: Profile | None) -> list[Picture]:
    if game.size.nodes > _MOST_NODES_SHOWN:
        return []
    return [Picture(partial(game_figure, game, profile), "tree", "The game tree")]
