"""How people type a game's moves and infosets, and how those are put to them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from nashcheck.support.errors import InputError
from nashcheck.support.options import unknown

# From an infoset's name as a user wrote it, to its own name and its actions. Or a `PolicyError`.
InfosetFinder = Callable[[str], tuple[str, tuple[str, ...]]]

_MOST_MOVES_IN_PROMPT = 6


class Notation(ABC):
    """The plain way, by labels and names. A form or a game overrides what it has words for."""

    @abstractmethod
    def read_history(self, text: str) -> list[str]:
        """The labels of the moves that a user has typed. Raises unless they can be played."""

    @abstractmethod
    def infoset_finder(self, player: int) -> InfosetFinder: ...

    def owner_finder(self) -> Callable[[str], int | None]:
        """From an infoset's name to the one player who can have it, where that is plain to see."""
        return lambda infoset: None

    def place_text(self, infoset: str) -> str:
        """An infoset, as the start of a sentence."""
        return f"At {infoset!r}"

    def read_move(self, text: str, moves: Sequence[str]) -> str:
        """The one of `moves` that a player means by `text`."""
        if text in moves:
            return text
        word = text.lower()
        # A number is never cut short, or `bet10` would stand for `bet100`.
        may_be_start = not word[-1:].isdigit()
        for fitting in (
            [move for move in moves if move.lower().replace(" ", "") == word.replace(" ", "")],
            [move for place, move in enumerate(moves, 1) if word == f"#{place}"],
            [move for move in moves if move == self.spelled_out(word)],
            [move for move in moves if may_be_start and move.lower().startswith(word)],
        ):
            if len(fitting) == 1:
                return fitting[0]
        raise InputError(unknown("move", text, moves))

    def spelled_out(self, moves: str) -> str:
        """The same text, with any short forms of moves as their labels."""
        return moves

    def moves_prompt(self, moves: Sequence[str]) -> str:
        if len(moves) > _MOST_MOVES_IN_PROMPT:
            return f"{moves[0]}, {moves[1]}, ...; help lists all {len(moves)}"
        return ", ".join(moves)

    def moves_help(self, moves: Sequence[str]) -> list[str]:
        return [
            "Type a move, the start of its name, or its # number:",
            "  ".join(f"#{place} {move}" for place, move in enumerate(moves, 1)),
        ]


def unknown_move(before: Sequence[str], label: str, legal: Iterable[str]) -> str:
    """The message for a label that cannot follow these moves."""
    place = f"after {' '.join(before)!r}" if before else "at the start"
    return unknown(f"move {place}:", label, legal)
