"""The ways in which the cards can come."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from nashcheck.support.arrays import ReadOnlyArrays, offsets

# Two for each player. They are in the deck, and cannot be dealt.
HELD_CARDS = 4


class Runouts(ReadOnlyArrays):
    """A *board* is the cards dealt so far, in order, and a *set* is the same in any order.

    Both are numbered street by street, from 0 for no card. Cards are positions in the deck, and a
    deal's moves are the cards that are left, rising.
    """

    def __init__(self, deck: Sequence[str], cards_to_come: int) -> None:
        self.deck, self.streets = tuple(deck), cards_to_come + 1
        by_street = [list(combinations(range(len(deck)), size)) for size in range(self.streets)]
        self.sets = [each for sets in by_street for each in sets]
        self.first_set = offsets(np.array([len(sets) for sets in by_street]))
        self.number = number = {cards: position for position, cards in enumerate(self.sets)}
        # For each street but the last: by its sets and their moves, the set that follows.
        self.set_after = [
            np.array([[number[with_card(dealt, c)] for c in self.left(dealt)] for dealt in sets])
            for sets in by_street[:-1]
        ]
        sets_of_boards, parents, first = [np.array([0])], [np.array([-1])], 0
        for street, after in enumerate(self.set_after):
            before = sets_of_boards[-1]
            sets_of_boards.append(after[before - self.first_set[street]].ravel())
            parents.append(np.repeat(first + np.arange(len(before)), after.shape[1]))
            first += len(before)
        self.first_board = offsets(np.array([len(each) for each in parents]))
        self.set_of, self.parent = np.concatenate(sets_of_boards), np.concatenate(parents)
        self.street = np.repeat(np.arange(self.streets), np.diff(self.first_board))
        # By board: the one that the deal's first move leads to. The others follow it.
        self.first_child = offsets(np.bincount(self.parent[1:], minlength=len(self)), first=1)
        self.make_read_only()

    def __len__(self) -> int:
        return len(self.parent)

    def left(self, dealt: Sequence[int]) -> list[int]:
        return [card for card in range(len(self.deck)) if card not in dealt]

    def sets_on(self, street: int) -> list[tuple[int, ...]]:
        return self.sets[self.first_set[street] : self.first_set[street + 1]]

    def chance_of_card(self, street: int) -> Fraction:
        """Of each card that the hands allow, in the deal that ends a street."""
        return Fraction(1, len(self.deck) - street - HELD_CARDS)

    def chance_of_board(self, street: int) -> Fraction:
        if street == 0:
            return Fraction(1)
        return self.chance_of_board(street - 1) * self.chance_of_card(street - 1)

    def allowed(self, hands: Sequence[Sequence[str]]) -> np.ndarray:
        """By set and hand: whether the two share no card."""
        free = np.array([[card not in hand for hand in hands] for card in self.deck])
        by_street = [np.array(self.sets_on(s), dtype=np.int64) for s in range(self.streets)]
        return np.concatenate([free[sets].all(axis=1) for sets in by_street])


def with_card(dealt: tuple[int, ...], card: int) -> tuple[int, ...]:
    return tuple(sorted((*dealt, card)))
