"""Finds the infosets and actions that a policy names, however a spreadsheet has respelt them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property

from ..errors import PolicyError
from ..game import Game
from ..public.game import PublicGame
from ..strategy import Locator
from ..support.options import unknown
from ..tree.tree import Tree


class Spelling:
    """One player's infosets and actions."""

    def __init__(self, game: Game, player: int) -> None:
        self._game, self._player = game, player
        self._actions = cache(_Names)
        self.infoset = cache(self._infoset)

    def moves(self, labels: Sequence[str], actions: tuple[str, ...]) -> list[int]:
        names = self._actions(actions)
        return [names.position(label, "action") for label in labels]

    def has(self, text: str) -> bool:
        try:
            self.infoset(text)
        except PolicyError:
            return False
        return True

    def _infoset(self, text: str) -> tuple[str, tuple[str, ...]]:
        """The infoset's own name, and its actions."""
        game, player = self._game, self._player
        if isinstance(game, PublicGame):
            hand, _, state = self._locator(text)
            history = " ".join(text.partition("|")[2].split())
            return f"{game.hands[player].names[hand]}|{history}", game.graph.labels[state]
        assert isinstance(game, Tree)
        position = self._tree_infosets.position(text, f"infoset of player {player + 1}:")
        return game.infosets[player].names[position], game.infosets[player].actions[position]

    @cached_property
    def _locator(self) -> Locator:
        assert isinstance(self._game, PublicGame)
        return Locator(self._game, self._player)

    @cached_property
    def _tree_infosets(self) -> "_Names":
        assert isinstance(self._game, Tree)
        return _Names(self._game.infosets[self._player].names)


class _Names:
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact = {name: position for position, name in enumerate(names)}

    def position(self, text: str, what: str) -> int:
        if text in self._exact:
            return self._exact[text]
        alike = self._loose.get(_loose(text), [])
        if len(alike) != 1:
            raise PolicyError(unknown(what, text[:200], self._names))
        return alike[0]

    @cached_property
    def _loose(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self._names):
            positions.setdefault(_loose(name), []).append(position)
        return positions


def _loose(name: str) -> str:
    """A name without what editors change: spaces, case, a guarding apostrophe, `1.0` for `1`."""
    words = unicodedata.normalize("NFKC", name).removeprefix("'").casefold().split()
    return re.sub(r"^([0-9]+)[.,]0+$", r"\1", " ".join(words))
