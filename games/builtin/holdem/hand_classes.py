"""What a combo has made or draws to on a board, in the words of poker players."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from .cards import RANKS

# The best first. Each combo is in one of these, by what its own cards add to the board.
MADE = (
    *("straight flush", "quads", "full house", "flush", "straight", "set", "trips", "two pair"),
    *("overpair", "top pair", "underpair", "second pair", "weak pair", "ace high", "no made hand"),
)
# Before the river, a combo may be in some of these too.
DRAWS = ("flush draw", "open-ended draw", "gutshot")

_ACE = len(RANKS) + 1
_STRAIGHTS = [{*range(top - 4, top + 1)} for top in range(_ACE, 5, -1)] + [{_ACE, 2, 3, 4, 5}]


def classes_of(combo: str, board: Sequence[str]) -> list[str]:
    own = [combo[:2], combo[2:]]
    made = _made(own, board)
    return [made, *(_draws(own, board, made) if len(board) < 5 else ())]


def _ranks(cards: Sequence[str]) -> list[int]:
    """From 2 for a deuce to 14 for an ace, the highest first."""
    return sorted((_ACE - RANKS.index(card[0]) for card in cards), reverse=True)


def _straight(cards: Sequence[str]) -> int:
    """More for a higher straight, and 0 for none."""
    return _straight_among(frozenset(card[0] for card in cards))


@cache
def _straight_among(letters: frozenset[str]) -> int:
    ranks = set(_ranks(list(letters)))
    return next((len(_STRAIGHTS) - n for n, each in enumerate(_STRAIGHTS) if each <= ranks), 0)


def _longest_suit(cards: Sequence[str]) -> list[str]:
    ((suit, _),) = Counter(card[1] for card in cards).most_common(1)
    return [card for card in cards if card[1] == suit]


def _full_house(cards: Sequence[str]) -> tuple[int, ...]:
    """The ranks of its three and its two; empty for none."""
    counts = Counter(_ranks(cards))
    three = max((rank for rank in counts if counts[rank] >= 3), default=0)
    two = max((rank for rank in counts if counts[rank] >= 2 and rank != three), default=0)
    return (three, two) if three and two else ()


def _made(own: list[str], board: Sequence[str]) -> str:
    cards, suited = [*own, *board], _longest_suit([*own, *board])
    mine, shown = _ranks(own), Counter(_ranks(board))
    counts = {rank: shown[rank] + mine.count(rank) for rank in mine}
    if _straight(suited) > _straight([card for card in suited if card in board]):
        return "straight flush"
    if 4 in counts.values():
        return "quads"
    if _full_house(cards) > _full_house(board):
        return "full house"
    if len(suited) >= 5 and _ranks(suited)[:5] != _ranks([c for c in suited if c in board]):
        return "flush"
    if _straight(cards) > _straight(board):
        return "straight"
    if 3 in counts.values():
        return "set" if mine[0] == mine[1] else "trips"
    paired = [rank for rank in counts if counts[rank] == 2]
    if len(paired) == 2:
        return "two pair"
    if not paired:
        return "ace high" if mine[0] == _ACE else "no made hand"
    above = sum(rank > paired[0] for rank in shown)
    names = ("overpair", "underpair") if mine[0] == mine[1] else ("top pair", "second pair")
    return names[above] if above < len(names) else "weak pair"


def _draws(own: list[str], board: Sequence[str], made: str) -> list[str]:
    """An open-ended draw is one with two ranks or more that fill it, as a double gutshot has."""
    cards = [*own, *board]
    draws: list[str] = []
    if MADE.index(made) <= MADE.index("flush"):
        return draws
    suited = _longest_suit(cards)
    if len(suited) == 4 and any(card in suited for card in own):
        draws.append("flush draw")
    outs = sum(_straight([*cards, rank]) > _straight([*board, rank]) for rank in RANKS)
    if outs and not _straight(cards):
        draws.append("open-ended draw" if outs > 1 else "gutshot")
    return draws
