"""The adviser of a public game, which works out all the hands of a history at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.notation import Locator
from nashcheck.games.public.strategy import as_public
from nashcheck.games.strategy import Mix, Profile
from nashcheck.referee.analysis.forms.streets import public_action_values

from ..adviser import ACCURACY, SOLVED_HERE, UNSOLVED, Advice, Adviser
from .position import Position, Side, Stance
from .subgame import Plan, Subgames

_ROUGH = 0.01  # a gap, in units, that is worth a word


@dataclass(frozen=True, eq=False)
class HandsAdvice:
    """For whoever moves after one history. Tables are by move and hand."""

    position: Position
    stored: np.ndarray  # the solution's mixes, as it has them
    # By the mover: the referee's values, for a subgame that is too large to lay out.
    stored_values: Callable[[int], Any]

    @cached_property
    def strayed(self) -> np.ndarray:
        """The hands that the plan does not bring here, and so says nothing of."""
        position = self.position
        subgame, stance = position.subgame, position.stance
        strayed = (
            stance.own.range <= position.adviser.trace * subgame.graph.weights[position.player]
        )
        held = subgame.graph.possible(position.player, subgame.state)
        return (strayed | (stance.too_large and stance.restarted)) & held & ~subgame.locked_hands

    @cached_property
    def mixes(self) -> np.ndarray:
        """A hand that has strayed keeps those of its planned moves that are best, or takes one."""
        position = self.position
        table, adviser = position.table, position.adviser
        if not adviser.solving or not self.strayed.any():
            return table
        worths = np.nan_to_num(self.worths)
        best = worths >= worths.max(axis=0) - ACCURACY * adviser.unit
        changed = self.strayed & (table * ~best).any(axis=0)
        kept = np.where((table * best).any(axis=0), table * best, worths == worths.max(axis=0))
        return np.where(changed, position.undominated(changed * kept / kept.sum(axis=0)), table)

    @cached_property
    def worths(self) -> np.ndarray:
        """The mover's own payoffs; NaN where unknown."""
        position, game = self.position, self.position.adviser.game
        if position.is_too_large and not position.stance.solved:
            worths = self.stored_values(position.player).of_all_hands(position.moves)[0]
            if not np.isnan(worths).all():
                return worths
        if not position.player:
            return np.clip(position.worths, *game.payoff_range)
        return float(game.constant_sum) - np.clip(-position.worths, *game.payoff_range)

    @cached_property
    def solved_here(self) -> np.ndarray:
        """By hand."""
        changed = (self.mixes != self.stored.astype(np.float64)).any(axis=0)
        return (changed | self.position.stance.solved) & ~self.position.subgame.locked_hands

    def remarks(self, hands: Sequence[int] | np.ndarray) -> list[str]:
        """What a reader should know of the advice for these hands."""
        stance = self.position.stance
        if stance.too_large:
            return [
                f"{UNSOLVED} Each hand takes its best move against the stored strategy."
                if stance.restarted
                else UNSOLVED
            ]
        if stance.solved and stance.gap > _ROUGH:
            gap = stance.gap * self.position.adviser.unit
            return [f"{SOLVED_HERE} The gap that is left here is {gap:.2g}."]
        if stance.solved or self.solved_here[hands].any():
            return [SOLVED_HERE]
        return []


class PublicAdviser(Adviser):
    game: PublicGame

    def __init__(self, profile: Profile, gap: float, solving: bool = True) -> None:
        super().__init__(profile, gap, solving)
        self._strategies = as_public(profile)
        self._stored_values = cache(
            lambda player: public_action_values(self._strategies[1 - player])
        )
        self._subgames = Subgames(self.game)
        self._locators = [Locator(self.game.notation, player) for player in (0, 1)]
        self._position, self._advice = cache(self._new_position), cache(self._new_advice)

    def after(self, history: Sequence[str]) -> HandsAdvice:
        """A player must be to move after `history`."""
        moves, state = self.game.graph.follow(history)
        return self._advice(tuple(moves), state)

    def mix(self, player: int, infoset: str) -> Mix:
        hand, moves, state = self._locators[player](infoset)
        advice = self._advice(tuple(moves), state)
        mix = (advice.mixes if advice.strayed[hand] else advice.position.table)[:, hand]
        if (mix == advice.stored[:, hand].astype(np.float64)).all():
            return self.profile[player].mix(infoset)  # with any fractions
        return dict(zip(self.game.graph.labels[state], mix.tolist(), strict=True))

    def leads_to(self, player: int, infoset: str, as_stored: bool) -> bool:
        hand, moves, _ = self._locators[player](infoset)
        return bool(self._position(player, tuple(moves)).reach[hand] > 1e-9)

    def at(self, player: int, infoset: str) -> Advice:
        hand, moves, state = self._locators[player](infoset)
        advice, mix = self._advice(tuple(moves), state), self.mix(player, infoset)
        worths = advice.worths[:, hand]
        known = {} if np.isnan(worths[0]) else dict(zip(mix, worths.tolist(), strict=True))
        solved = bool(advice.solved_here[hand])
        return Advice(mix, known, solved, advice.position.stance.too_large and not solved)

    def _new_advice(self, moves: tuple[int, ...], state: int) -> HandsAdvice:
        strategy = self._strategies[self.game.graph.kind[state]]
        stored = strategy.table_after(moves, state)
        return HandsAdvice(self._position(strategy.player, moves), stored, self._stored_values)

    def _new_position(self, player: int, moves: tuple[int, ...]) -> Position:
        if moves:
            return self._position(player, moves[:-1]).after(moves[-1])
        graph = self.game.graph
        own, other = (
            Side(Plan(self._strategies[p], 0), graph.weights[p], graph.weights[p])
            for p in (player, 1 - player)
        )
        stance = Stance(own, other, self.gap, float(graph.deal.mass))
        return Position(
            self, self._subgames.whole(), player, (), None, stance, np.ones(len(own.range)), 1.0
        )
