"""A tree's moves and infosets as people type them: by labels and names."""

from collections.abc import Callable, Sequence

from nashcheck.support.errors import InputError
from nashcheck.support.names import Names

from ..notation import InfosetFinder, Notation
from .infosets import Infosets


class TreeNotation(Notation):
    """`follow` raises an `InputError` for moves that cannot be played."""

    def __init__(
        self, infosets: tuple[Infosets, Infosets], follow: Callable[[Sequence[str]], object]
    ) -> None:
        self._infosets, self._follow = infosets, follow

    def read_history(self, text: str) -> list[str]:
        return read_labels(text, self._follow)

    def infoset_finder(self, player: int) -> InfosetFinder:
        infosets = self._infosets[player]
        names = Names(infosets.names)

        def find(text: str) -> tuple[str, tuple[str, ...]]:
            position = names.position(text, f"infoset of player {player + 1}:")
            return infosets.names[position], infosets.actions[position]

        return find

    def owner_finder(self) -> Callable[[str], int | None]:
        return sole_owners(self._infosets).get


def sole_owners(infosets: tuple[Infosets, Infosets]) -> dict[str, int]:
    """The player of each name that only one of them has."""
    first, second = (set(each.names) for each in infosets)
    return dict.fromkeys(first - second, 0) | dict.fromkeys(second - first, 1)


def read_labels(text: str, follow: Callable[[Sequence[str]], object]) -> list[str]:
    history = [label.strip() for label in text.split(">") if label.strip()]
    try:
        follow(history)
    except InputError:
        # Labels may hold spaces and commas, so those separate moves only where `>` does not.
        if ">" in text:
            raise
        history = text.replace(",", " ").split()
        follow(history)
    return history
