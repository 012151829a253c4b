"""The betting that a pot, a stack and some bet sizes allow."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from nashcheck.support.errors import TooLargeError

from .chips import Chips, chips_text, plain_chips
from .sizes import BetSize

Street = Literal["flop", "turn", "river"]
STREETS: tuple[Street, ...] = ("flop", "turn", "river")
# The cards that are not on the board, on each street but the last.
UNSEEN = {"flop": 49, "turn": 48}
MAX_DEPTH = 100
# By the street on which a spot starts.
MAX_HISTORIES = {"flop": 20_000_000, "turn": 500_000, "river": 500_000}

Line = tuple[str, ...]  # the labels of the moves so far, with no cards


class BettingState(NamedTuple):
    """Where the betting stands. After a fold, `player` is the one who folded.

    The last three fields are kept only by a betting that reads them. Elsewhere they would tell
    apart states that are one, and so change the fingerprint.
    """

    street: Street
    paid: Chips = 0  # by each, on earlier streets
    player: int = 0
    own: Chips = 0  # the player's chips on this street
    facing: Chips = 0  # the other's
    phase: Literal["open", "closed", "folded"] = "open"
    bets: int = 0  # on this street, raises included
    would_donk: bool = False  # whether a bet would lead into the last street's aggressor
    line: Line = ()


@dataclass(frozen=True)
class Betting:
    """Bets by nashcheck's own conventions. `conventions.py` has those of other programs."""

    pot: Chips
    stack: Chips
    blind: Chips  # the least bet
    chip: Chips  # amounts are rounded to it
    # By player, street and kind. "bets" and "raises" are always there; "donks" and "3bets" may be.
    sizes: Mapping[tuple[int, Street, str], list[BetSize]]
    max_raises: int | None = None  # on a street
    # A bet that leaves the player with at least this share of the stack in the pot is all in.
    allin_threshold: Fraction | None = None
    # A tree that is listed, in the place of all sizes: the totals that can be bet after each line.
    listed: Mapping[Line, list[Chips]] | None = None

    def moves(self, now: BettingState) -> dict[str, BettingState]:
        totals = self.totals(now) if self.listed is None else self.listed.get(now.line, [])
        moves = self.moves_with(now, totals)
        if self.listed is None:
            return moves
        return {label: after._replace(line=(*now.line, label)) for label, after in moves.items()}

    def moves_with(self, now: BettingState, totals: Iterable[Chips]) -> dict[str, BettingState]:
        """The moves of a player who may bring their chips on this street to any of `totals`."""
        street, paid, player, own, facing = now[:5]
        closed = BettingState(street, paid + facing, phase="closed")
        if facing:
            would_donk = player == 0 and street != "river" and "donks" in self._kinds
            moves = {
                "fold": BettingState(street, paid + own, player, phase="folded"),
                "call": closed._replace(would_donk=would_donk),
            }
        else:
            moves = {"check": closed if player else BettingState(street, paid, player=1)}
        counts = self.max_raises is not None or "3bets" in self._kinds
        for total in sorted(set(totals)):
            label = f"{'raise' if facing else 'bet'}{chips_text(total)}"
            after = BettingState(street, paid, 1 - player, facing, total, bets=now.bets + counts)
            moves["allin" if paid + total == self.stack else label] = after
        return moves

    def totals(self, now: BettingState) -> list[Chips]:
        """What the sizes allow the player's chips on this street to come to."""
        if self.max_raises is not None and now.bets > self.max_raises:
            return []
        totals = (self._total(size, now) for size in self._sizes_at(now))
        return [plain_chips(total) for total in totals if total > now.facing]

    def next_street(self, closed: BettingState) -> BettingState:
        street = STREETS[STREETS.index(closed.street) + 1]
        if closed.paid == self.stack:
            return BettingState(street, closed.paid, phase="closed")
        return closed._replace(street=street, phase="open")

    def next_decision(self, state: BettingState) -> BettingState | None:
        """The state itself, or the start of the next street; None if nobody moves again."""
        if state.phase == "closed" and state.street != "river":
            state = self.next_street(state)
        return state if state.phase == "open" else None

    def check_size(self, start: BettingState) -> None:
        """Counts the public histories, and lays none of them out.

        It goes depth first, as the last street has the most, so too many are soon found.
        """
        limit, histories = MAX_HISTORIES[start.street], 0
        known: dict[BettingState, tuple[int, int]] = {}

        def below(now: BettingState, times: int, depth: int) -> tuple[int, int]:
            """The histories below a state that so many reach, and its longest line of moves."""
            nonlocal histories
            following, ways = ([], 0) if now in known else self._following(now)
            count, height = known.get(now, (ways * len(following), 0))
            if (histories := histories + times * count) > limit:
                raise _too_large(f"has more than {limit:,} public histories")
            if depth + height >= MAX_DEPTH:
                raise _too_large(f"is more than {MAX_DEPTH} moves deep")
            for after in following:
                more, length = below(after, times * ways, depth + 1)
                count, height = count + ways * more, max(height, 1 + length)
            known[now] = count, height
            return count, height

        below(start, 1, 0)

    def _following(self, now: BettingState) -> tuple[list[BettingState], int]:
        """The next states, and in how many ways each comes."""
        if now.phase == "open":
            return [*self.moves(now).values()], 1
        if now.phase == "closed" and now.street != "river":
            return [self.next_street(now)], UNSEEN[now.street]
        return [], 0

    @cached_property
    def _kinds(self) -> set[str]:
        return {kind for _, _, kind in self.sizes}

    def _sizes_at(self, now: BettingState) -> list[BetSize]:
        usual = self.sizes[now.player, now.street, "raises" if now.facing else "bets"]
        if now.would_donk:
            return self.sizes.get((now.player, now.street, "donks"), usual)
        if now.bets == 2:
            return self.sizes.get((now.player, now.street, "3bets"), usual)
        return usual

    def _total(self, size: BetSize, now: BettingState) -> Chips:
        """The player's chips on this street after a bet or raise; 0 where it is not offered."""
        pot, left = self.pot + 2 * (now.paid + now.facing), self.stack - now.paid
        if size.unit == "allin":
            return 0 if size.amount and left - now.facing > size.amount * pot else left
        # To the nearest chip, a half up.
        chips = (math.floor(2 * self._added(size, now, pot) / self.chip) + 1) // 2
        total = now.facing + max(chips * self.chip, now.facing - now.own, self.blind)
        threshold = self.allin_threshold or 1
        return left if now.paid + total >= threshold * self.stack else total

    def _added(self, size: BetSize, now: BettingState, pot: Chips) -> Fraction | float:
        """What a size puts in beyond a call, after which there is this pot."""
        if size.unit == "e":
            # The same share of the pot each time, so that the last of these bets is all in.
            bets = int(size.amount) or len(STREETS) - STREETS.index(now.street)
            behind = self.stack - now.paid - now.facing
            return pot * ((1 + 2 * behind / pot) ** (1 / bets) - 1) / 2
        if size.unit == "x":
            return now.facing * (size.amount - 1)
        return size.amount * (pot if size.unit == "pot" else 1)


def _too_large(how: str) -> TooLargeError:
    return TooLargeError(
        f"the betting tree {how}, the limit; give fewer or larger bets and raises, or less stack"
    )
