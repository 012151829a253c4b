"""One player's strategy as a tree to read: their decisions, each under the own move before it."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from nashcheck.games.strategy import Mix
from nashcheck.solvers.advice.adviser import Adviser, Unsolved
from nashcheck.support.errors import TooLargeError
from nashcheck.support.numbers import Number

MAX_CHOICES = 200_000
# With no depth given, the tree stops before the level that would pass this many decisions.
_READABLE_CHOICES = 200
# And about so many seconds go into the decisions after the first, the likeliest first.
_SECONDS = 1.5


@dataclass(eq=False)
class Move:
    label: str
    probability: Number
    then: list["Choice"] = field(default_factory=list)
    # Whether decisions follow that are past the tree's depth.
    cut: bool = False


@dataclass(eq=False)
class Choice:
    """A `Turn`, with the moves made there."""

    infoset: str
    seen: str
    hand: int | None
    reached: bool
    moves: list[Move] = field(default_factory=list)
    chance: float = 1.0  # of the player's own moves, from the top of the tree
    changed: bool = False  # whether its mix is not the stored one
    locked: bool = False
    left_out: bool = False  # whether it has no moves, as they would first have to be solved
    # In a state game, `seen` is a view, which the game may also have lines of text to picture.
    seen_is_view: bool = False
    picture: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class StrategyTree:
    choices: list[Choice]
    depth: int
    complete: bool
    # How its hands are written, in a game that has any.
    hand_texts: dict[int, str] = field(default_factory=dict)

    def walk(self) -> Iterator[Choice]:
        pending = self.choices[::-1]
        while pending:
            choice = pending.pop()
            yield choice
            pending += [after for move in choice.moves for after in move.then][::-1]


def strategy_tree(
    adviser: Adviser,
    player: int,
    history: Sequence[str] = (),
    hand: int | str | None = None,
    depth: int | None = None,
    least: float = 0.0,
    readable: int = _READABLE_CHOICES,
) -> StrategyTree:
    """The decisions from `history` on, `depth` own moves deep, without moves rarer than `least`.

    `hand` is a hand's position in a public game; in any other, text that first infosets must hold.
    """
    strategy = adviser.profile[player]
    level = roots = [Choice(*turn) for turn in strategy.first_turns(history, hand)]
    deadline = math.inf if depth else adviser.spent + _SECONDS
    count, reached_depth = 0, 0
    while level:
        count += len(level)
        reached_depth += 1
        choices_left = (readable if depth is None else MAX_CHOICES) - count
        following: list[tuple[Move, list[Choice]]] = []
        for choice in sorted(level, key=lambda each: -each.chance):
            if (mix := _mix_at(adviser, player, choice, deadline)) is None:
                choice.left_out = True
                continue
            choice.changed = mix != strategy.mix(choice.infoset)
            if reached_depth == 1:
                choice.reached = adviser.leads_to(player, choice.infoset, choice.reached)
            choice.moves = [Move(label, p) for label, p in mix.items() if p >= least]
            for move in choice.moves:
                if after := strategy.turns_after(choice.infoset, choice.hand, move.label):
                    move.cut = True
                    choices_left -= len(after)
                    if choices_left >= 0:
                        chance = choice.chance * float(move.probability)
                        following.append((move, [Choice(*turn, chance=chance) for turn in after]))
        if choices_left < 0 and depth is not None and reached_depth < depth:
            raise TooLargeError(
                f"depth {reached_depth + 1} holds more than {MAX_CHOICES:,} decisions; ask for "
                "less depth, one hand, a history or a higher least probability"
            )
        if choices_left < 0 or reached_depth == depth:
            break
        for move, choices in following:
            move.then, move.cut = choices, False
        level = [choice for _, choices in following for choice in choices]
    cut = any(move.cut for choice in level for move in choice.moves)
    return StrategyTree(roots, reached_depth, complete=not cut)


def _mix_at(adviser: Adviser, player: int, choice: Choice, deadline: float) -> Mix | None:
    """None if there is no time for it. The position that was asked about always has time."""
    if not choice.seen or choice.hand is None:
        return adviser.mix(player, choice.infoset)
    if adviser.spent < deadline:
        with contextlib.suppress(Unsolved), adviser.allowing(deadline - adviser.spent):
            return adviser.mix(player, choice.infoset)
    return None
