"""Liar's Dice for two players: one round of bids, ended by a call."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cached_property
from itertools import combinations_with_replacement, islice, product
from numbers import Integral
from typing import NamedTuple, get_args

from nashcheck.support.errors import InputError, TooLargeError
from nashcheck.support.numbers import Number, checked_number
from nashcheck.support.options import unknown

from ...public.game import PublicGame
from ...public.nodes import Ending, Hands, PublicDecision, PublicNode
from .display import DiceDisplay
from .notation import CALL, DiceNotation, bid_label, bids_text, dice_name, order_text
from .rules import RULES, Bid, Hand, Opener, Rule, RuleName, is_stair
from .tensors import DiceTensors

MAX_DICE = 30
MAX_BIDS = 600
MAX_HANDS = 60_000

_OPENERS = get_args(Opener)

# The hooks that tell a player about themselves, with what is said of one that has no docstring.
_UNTOLD = {
    "worth": "For a face, a hand is worth what the house rule says.",
    "call_pays": "The house rule says what a call pays.",
    "next_opener": "The house rule says who opens the next round.",
}
# The different worths that hands have for a face, and each hand's position among them.
_ByWorth = tuple[list[Number], tuple[int, ...]]


class Outcome(NamedTuple):
    """How a round ends."""

    won: int  # the dice that the second player drops; negative if the first player drops them
    opener: int  # the player who opens the next round


class LiarsDice(PublicGame):
    """A public state is (the player to move, the last bid's position or -1, whether it was called).

    For a house rule, subclass this and override any of the hooks `bids`, `may_open`, `worth`,
    `call_pays` and `next_opener`. They may use `dice`, `sides`, `rule` and `super()`, which asks
    the rule that `rule` names. The game stays in the public form, and so stays as fast.
    """

    sparse_equilibria = True
    root = (0, -1, False)
    dice: tuple[int, int]
    sides: int
    rule: str
    _base_rule: Rule
    dealt: tuple[list[Hand], list[Hand]]

    def __init__(
        self, dice: tuple[int, int] | str = (1, 1), sides: int = 6, rule: RuleName = "normal"
    ) -> None:
        dice = _counts(dice)
        if not isinstance(sides, Integral):
            raise InputError(f"liars-dice: sides must be a whole number, not {sides!r}")
        if not isinstance(rule, str) or rule not in RULES:
            raise InputError(unknown("rule of liars-dice", str(rule), RULES))
        self.dice, self.sides, self.rule = dice, int(sides), rule
        self._base_rule = RULES[rule](sum(dice), self.sides)
        self.builtin = type(self) is LiarsDice
        kind = "liars-dice" if self.builtin else type(self).__name__
        self.name = f"{kind}:{dice[0]}v{dice[1]},sides={sides},rule={rule}"
        self._check_size()
        dealt = [self._weighted_hands(count) for count in dice]
        first, second = (Hands(list(map(dice_name, each)), list(each.values())) for each in dealt)
        self.dealt, self.hands = (list(dealt[0]), list(dealt[1])), (first, second)

    def bids(self) -> list[Bid]:
        """Every `(count, face)` that may be bid, from lowest to highest."""
        return self._base_rule.bids()

    def may_open(self, bid: Bid) -> bool:
        """Whether a round may start with this bid."""
        return self._base_rule.may_open(bid)

    def worth(self, hand: Hand, face: int) -> int:
        """How many of `face` a hand counts as. Its dice are sorted: see `hand_of`."""
        return self._base_rule.worth(hand, face)

    def call_pays(self, bid: Bid, worth: Number) -> int:
        """The dice that the caller drops if the two hands together are worth `worth`.

        A negative number is what the bidder drops. Nobody drops more dice than they hold.
        """
        return self._base_rule.call_pays(bid, worth)

    def next_opener(self, bid: Bid, worth: Number) -> Opener:
        """Who opens the next round of a match, after this call."""
        return self._base_rule.next_opener(bid, worth)

    @cached_property
    def rules(self) -> str:  # type: ignore[override]
        barred = [bid for bid in self._bids if bid not in self.opening_bids]
        sentences = (
            f"The players roll {self.dice[0]} and {self.dice[1]} dice with {self.sides} sides, in "
            "secret. Player 1 bids a count of a face; then each in turn raises the bid or calls "
            "it.",
            order_text(self._bids),
            f"A round may not open with {bids_text(barred)}." if barred else "",
            self._told("worth"),
            self._told("call_pays"),
            "In a match the loser pays in dice.",
            self._told("next_opener"),
        )
        return " ".join(" ".join(sentences).split())

    def overrides(self, method: str) -> bool:
        return getattr(getattr(self, method), "__func__", None) is not getattr(LiarsDice, method)

    def _told(self, hook: str) -> str:
        deciding = self if self.overrides(hook) else self._base_rule
        return getattr(deciding, hook).__doc__ or _UNTOLD[hook]

    def hand_of(self, roll: Hand) -> Hand:
        """The hand that dice make, given in the order in which they were rolled."""
        hand = tuple(sorted(roll))
        if self._base_rule.order_matters and is_stair(hand) and roll != hand:
            return hand[::-1]
        return hand

    @property
    def notation(self) -> DiceNotation:
        return DiceNotation(self.graph, self)

    @property
    def hand_display(self) -> DiceDisplay:
        return DiceDisplay(self.hands, self.dealt)

    @property
    def openspiel_twin(self) -> str | None:
        first, second = self.dice
        order = {"openspiel": "", "openspiel-quantity": ",bidding_rule=reset-quantity"}
        is_builtin = (self.unlocked or self).builtin
        if is_builtin and self.rule in order and first == second and self.sides > 1:
            return f"liars_dice,numdice={first},dice_sides={self.sides}{order[self.rule]}"
        return None

    @property
    def openspiel_tensors(self) -> DiceTensors | None:
        if self.openspiel_twin:
            return DiceTensors(self.dealt[0], self.sides, [*self._labels, CALL])
        return None

    def public_node(self, state: tuple[int, int, bool]) -> PublicNode:
        player, last, called = state
        if called:
            return self.showdown_paying(state, lambda outcome: outcome.won)
        labels = self._labels
        moves = {labels[bid]: (1 - player, bid, False) for bid in range(last + 1, len(labels))}
        if last < 0:
            moves = {label: moves[label] for label in map(bid_label, self.opening_bids)}
            return PublicDecision(player, moves, default=next(iter(moves)))
        return PublicDecision(player, {**moves, CALL: (1 - player, last, True)}, default=CALL)

    def showdown_paying(
        self, state: tuple[int, int, bool], payoff: Callable[[Outcome], Number]
    ) -> Ending:
        """The ending after a call, given what each outcome pays the first player."""
        bidder, bid = state[0], self._bids[state[1]]
        (first_worths, first), (second_worths, second) = self._classes_for(bid[1])
        paid = {
            worth: payoff(self.outcome_of(bidder, bid, worth))
            for worth in self.possible_worths(bid[1])
        }
        payoffs = [[paid[mine + theirs] for theirs in second_worths] for mine in first_worths]
        return Ending((first, second), payoffs)

    def outcome_of(self, bidder: int, bid: Bid, worth: Number) -> Outcome:
        pays, opener = self.call_pays(bid, worth), self.next_opener(bid, worth)
        if not isinstance(pays, Integral):
            raise InputError(f"call_pays({bid}, {worth}) is {pays!r}, not a whole number of dice")
        if opener not in _OPENERS:
            raise InputError(unknown("answer of next_opener", str(opener), _OPENERS))
        winner = bidder if pays >= 0 else 1 - bidder
        players = {"winner": winner, "loser": 1 - winner, "bidder": bidder, "caller": 1 - bidder}
        dropped = min(abs(int(pays)), self.dice[1 - winner])
        return Outcome(-dropped if winner else dropped, players[opener])

    def possible_outcomes(self) -> list[Outcome]:
        """Every way in which the round can end."""
        opened = self._bids.index(self.opening_bids[0])
        calls = [(0, self._bids[opened]), *product((0, 1), self._bids[opened + 1 :])]
        return sorted(
            {self.outcome_of(p, bid, w) for p, bid in calls for w in self.possible_worths(bid[1])}
        )

    def last_call(self, history: Sequence[str], hands: Sequence[int]) -> tuple[int, Bid, Number]:
        """The bidder, the bid and the hands' worth, where a round with these hands has ended."""
        bid = self._bids[self._labels.index(history[-2])]
        classes = zip(self._classes_for(bid[1]), hands, strict=True)
        return len(history) % 2, bid, sum(worths[of[hand]] for (worths, of), hand in classes)

    def possible_worths(self, face: int) -> list[Number]:
        """All that the two hands together can be worth."""
        (first, _), (second, _) = self._classes_for(face)
        return sorted({mine + theirs for mine in first for theirs in second})

    @cached_property
    def opening_bids(self) -> list[Bid]:
        if openings := [bid for bid in self._bids if self.may_open(bid)]:
            return openings
        raise InputError(f"{self.name}: no bid may open a round")

    @cached_property
    def _bids(self) -> list[Bid]:
        given = self.bids()
        if not isinstance(given, Iterable) or isinstance(given, Set):
            raise InputError(f"{self.name}: bids() must return a list, from lowest to highest")
        bids: list[Bid] = []
        for bid in islice(given, MAX_BIDS + 1):
            if not _is_pair(bid):
                raise InputError(
                    f"{self.name}: a bid is (count, face) in whole numbers, not {bid!r}"
                )
            if (bid := (int(bid[0]), int(bid[1]))) in bids:
                raise InputError(f"{self.name}: bids() lists {bid} twice")
            bids.append(bid)
        if not bids:
            raise InputError(f"{self.name}: there must be at least one bid")
        if len(bids) > MAX_BIDS:
            raise TooLargeError(f"{self.name} has more than the limit of {MAX_BIDS} bids")
        return bids

    @cached_property
    def _labels(self) -> list[str]:
        return list(map(bid_label, self._bids))

    @cached_property
    def _classes(self) -> dict[int, tuple[_ByWorth, ...]]:
        return {}

    def _classes_for(self, face: int) -> tuple[_ByWorth, ...]:
        if face not in self._classes:
            self._classes[face] = tuple(self._by_worth(hands, face) for hands in self.dealt)
        return self._classes[face]

    def _by_worth(self, hands: list[Hand], face: int) -> _ByWorth:
        worths = [
            checked_number(self.worth(hand, face), f"worth({hand}, {face})") for hand in hands
        ]
        positions = {worth: position for position, worth in enumerate(sorted(set(worths)))}
        return list(positions), tuple(positions[worth] for worth in worths)

    def _weighted_hands(self, count: int) -> dict[Hand, int]:
        """Each hand, with the number of rolls that make it."""
        weights = {}
        for hand in combinations_with_replacement(range(1, self.sides + 1), count):
            rolls = math.factorial(count) // math.prod(map(math.factorial, Counter(hand).values()))
            if self._base_rule.order_matters and is_stair(hand) and count > 1:
                weights[hand], weights[hand[::-1]] = 1, rolls - 1
            else:
                weights[hand] = rolls
        return weights

    def _check_size(self) -> None:
        fewest_sides = self._base_rule.fewest_sides
        if min(self.dice) < 1:
            raise InputError(f"{self.name}: each player needs at least one die")
        if self.sides < fewest_sides:
            raise InputError(f"{self.name}: under this rule, sides must be at least {fewest_sides}")
        if max(self.dice) > MAX_DICE or sum(self.dice) * self.sides > MAX_BIDS:
            raise TooLargeError(
                f"{self.name} is past the limits of {MAX_DICE} dice a player and {MAX_BIDS} bids"
            )
        if (hands := math.comb(max(self.dice) + self.sides - 1, max(self.dice))) > MAX_HANDS:
            raise TooLargeError(f"{self.name} has {hands:,} hands; the limit is {MAX_HANDS:,}")


def _is_pair(value: object) -> bool:
    return (
        isinstance(value, tuple | list)
        and len(value) == 2
        and all(isinstance(each, Integral) for each in value)
    )


def _counts(dice: tuple[int, int] | str) -> tuple[int, int]:
    if isinstance(dice, str):
        if counts := re.fullmatch(r"([0-9]{1,9})v([0-9]{1,9})", dice.lower()):
            return int(counts[1]), int(counts[2])
    elif _is_pair(dice):
        return int(dice[0]), int(dice[1])
    raise InputError(
        f"liars-dice: give the dice as in '2v1' and other options as in 'rule=joker', not {dice!r}"
    )


def load(dice: str = "1v1", sides: int = 6, rule: RuleName = "normal") -> LiarsDice:
    """Liar's Dice: one round of bids on two hidden hands."""
    return LiarsDice(dice, sides, rule)
