"""The chips after a history, and the moves there by their size in percent of the pot."""

import re
from collections.abc import Sequence
from fractions import Fraction

from nashcheck.support.errors import InputError

from ...public.display import Stakes
from .betting import Betting, BettingState
from .chips import Chips

_SIZED = re.compile(r"(bet|raise)(\d{1,15}(?:\.\d{1,9})?)(%?)")
# Chips are rounded, and so are percentages as people type them. This many points are forgiven.
_NEAR = 1


class BettingTree:
    """A history here is one that can be played."""

    def __init__(self, betting: Betting, start: BettingState) -> None:
        self._betting, self._start = betting, start
        self._moves: dict[BettingState, dict[str, BettingState]] = {}

    def moves(self, now: BettingState) -> dict[str, BettingState]:
        """Empty where nobody is to move."""
        if now not in self._moves:
            self._moves[now] = self._betting.moves(now) if now.phase == "open" else {}
        return self._moves[now]

    def state_after(self, history: Sequence[str]) -> BettingState:
        now = self._start
        for label in history:
            now = self.moves(now)[label] if now.phase == "open" else self._betting.next_street(now)
        return now

    def stakes(self, history: Sequence[str]) -> Stakes:
        """For whoever is to move."""
        now, betting = self.state_after(history), self._betting
        behind = [float(betting.stack - now.paid - bet) for bet in (now.own, now.facing)]
        return Stakes(
            pot=float(betting.pot + 2 * now.paid + now.own + now.facing),
            to_call=float(now.facing - now.own),
            stacks=(behind[now.player], behind[1 - now.player]),
            folding=-float(Fraction(betting.pot, 2) + now.paid + now.own),
            sizes={label: float(share) for label, (_, share) in self._bets(history).items()},
        )

    def pot_at_end(self, history: Sequence[str]) -> float:
        """With no bet that was not called."""
        return float(self._betting.pot + 2 * self.state_after(history).paid)

    def label_for(self, word: str, history: Sequence[str]) -> str:
        """The move that `bet75%` or `bet50` means. Any other word is returned as it is."""
        sized, bets = _SIZED.fullmatch(word), self._bets(history)
        if not sized or not bets or (sized[1] == "raise") != bool(self.state_after(history).facing):
            return word
        kind, number, is_percent = sized.groups()
        by_share = self._nearest(Fraction(number), history)
        by_chips = next((m for m, (total, _) in bets.items() if total == Fraction(number)), None)
        if is_percent and not by_share:
            sizes = ", ".join(f"{move} ({float(share):.0%})" for move, (_, share) in bets.items())
            raise InputError(f"no {kind} here is {number}% of the pot; there are {sizes}")
        if not is_percent and by_chips and by_share not in (None, by_chips):
            raise InputError(
                f"{kind[0]}{number} could be {number} chips or {number}% of the pot, which is "
                f"{by_share}: write {by_chips} or {kind[0]}{number}%"
            )
        return by_share or by_chips or word

    def _nearest(self, percent: Fraction, history: Sequence[str]) -> str | None:
        """The bet of about that share of the pot. In a pot of few chips, it may be further off."""
        bets, pot = self._bets(history), self._pot_if_called(self.state_after(history))
        misses = {move: abs(100 * share - percent) for move, (_, share) in bets.items()}
        move = min(misses, key=misses.__getitem__)
        half_a_chip = 50 * self._betting.chip / pot
        return move if misses[move] < _NEAR or misses[move] <= half_a_chip else None

    def _pot_if_called(self, now: BettingState) -> Fraction:
        return Fraction(self._betting.pot + 2 * (now.paid + now.facing))

    def _bets(self, history: Sequence[str]) -> dict[str, tuple[Chips, Fraction]]:
        """Each bet's or raise's total on this street, and what it adds to a call, in pots."""
        now = self.state_after(history)
        return {
            label: (after.facing, (after.facing - now.facing) / self._pot_if_called(now))
            for label, after in self.moves(now).items()
            if after.facing > now.facing
        }
