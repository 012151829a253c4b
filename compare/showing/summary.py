"""A strategy over many hands at one history: each move's frequency, and the hands in cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nashcheck.games.public.display import Stakes
from nashcheck.games.public.game import PublicGame
from nashcheck.solvers.advice.public.adviser import HandsAdvice, PublicAdviser

from .move_table import lock_remarks

# A cell that is less full than this is shown as empty.
_EMPTY = 0.005
_LEAST_CLASS = 5e-4
CELL_KEY = "Width: each move's share. Height: how much of the hand is held here. Number: its value."


class HandCell(NamedTuple):
    """The figures of one group of hands."""

    name: str
    fill: float  # the mean of its hands' `held`; 0 for an empty cell
    mix: np.ndarray
    value: float


class HandClass(NamedTuple):
    """The figures of one kind of hand, such as top pair."""

    name: str
    chance: float
    equity: float
    ev: float
    mix: np.ndarray


@dataclass(frozen=True, eq=False)
class Summary:
    """Arrays run over the mover's hands, and tables by move and hand. NaN is unknown."""

    game: PublicGame
    history: tuple[str, ...]
    advice: HandsAdvice
    # A hand's weight times its reach, as a share of the greatest.
    held: np.ndarray
    # The chance that the mover has each hand here, after card removal.
    chances: np.ndarray

    @property
    def player(self) -> int:
        return self.advice.position.player

    @property
    def moves(self) -> tuple[str, ...]:
        return self.game.graph.labels[self.advice.position.subgame.state]

    @property
    def mixes(self) -> np.ndarray:
        return self.advice.mixes

    @property
    def worths(self) -> np.ndarray:
        """The mover's own payoff from the whole game, with best play afterwards."""
        return self.advice.worths

    @cached_property
    def stakes(self) -> Stakes | None:
        return self.game.hand_display.stakes(self.history)

    @property
    def evs(self) -> np.ndarray:
        """The worths, in a game of stakes with a fold as 0."""
        return self.worths - (self.stakes.folding if self.stakes else 0)

    @cached_property
    def equities(self) -> np.ndarray:
        """Against the opposing hands that the worths are against."""
        display, other = self.game.hand_display, self.advice.position.stance.other
        equities = display.equities(self.player, self.history, other.range)
        if self.stakes and np.isnan(equities[self.held > 0]).any():
            against_trembles = display.equities(self.player, self.history, other.trembling)
            return np.where(np.isnan(equities), against_trembles, equities)
        return equities

    @property
    def grid_axis(self) -> Sequence[str]:
        """Empty where the cells are bands, and make no grid."""
        return self.game.hand_display.grid_axis

    @cached_property
    def values(self) -> np.ndarray:
        return (self.mixes * self.worths).sum(axis=0)

    @property
    def frequencies(self) -> np.ndarray:
        return self.mixes @ self.chances

    @property
    def value(self) -> float:
        return float(self.values[self.chances > 0] @ self.chances[self.chances > 0])

    @property
    def title(self) -> str:
        return self.game.hand_display.title(self.player, self.history)

    @property
    def remarks(self) -> list[str]:
        reached = self.advice.position.reach @ self.game.graph.weights[self.player]
        remarks = [*self.advice.remarks(self.held > 0), *self._lock_remarks()]
        if reached <= self.advice.position.adviser.trace:
            return ["The player's own moves all but never lead here.", *remarks]
        return remarks

    def _lock_remarks(self) -> list[str]:
        """A group of hands that is locked as a whole goes by its own name."""
        held = self.held > 0
        if not (locked := self.advice.position.subgame.locked_hands & held).any():
            return []
        titles, cell, _ = self.game.hand_display.groups(self.player, self.history)
        names, partly_free = self.game.names_of_hands(self.player), set(cell[held & ~locked])
        named = dict.fromkeys(
            names[hand] if cell[hand] in partly_free else titles[cell[hand]]
            for hand in sorted(np.flatnonzero(locked).tolist(), key=cell.__getitem__)
        )
        return lock_remarks(list(named), len(named) + len(partly_free))

    def classes(self) -> list[HandClass]:
        """Those that the mover may hold here."""
        found, evs = [], (self.mixes * self.evs).sum(axis=0)
        for name, members in self.game.hand_display.classes(self.player, self.history).items():
            present = members & (self.chances > 0)
            if (chance := float(self.chances[present].sum())) >= _LEAST_CLASS:
                shares = self.chances[present] / chance
                equity, ev = self.equities[present] @ shares, evs[present] @ shares
                found.append(HandClass(name, chance, equity, ev, self.mixes[:, present] @ shares))
        return found

    def cells(self) -> list[HandCell]:
        titles, cell, capacity = self.game.hand_display.groups(self.player, self.history)
        present = self.chances > 0

        def total(figures: np.ndarray) -> np.ndarray:
            return np.bincount(cell[present], figures[present], len(titles))

        fills = total(self.held) / np.maximum(capacity, 1)
        fills[fills < _EMPTY] = 0
        shares = self.chances / np.where(present, total(self.chances)[cell], 1)
        mixes = np.transpose([total(shares * row) for row in self.mixes])
        values = total(shares * self.values)
        return list(map(HandCell, titles, fills.tolist(), mixes, values.tolist()))

    @property
    def places(self) -> int:
        return self.advice.position.adviser.places

    def value_text(self, value: float, width: int = 12) -> str:
        """As precise as fits the width."""
        if np.isnan(value):
            return "?"
        texts = [f"{value:z.{places}f}" for places in range(self.places, -1, -1)]
        texts += [f"{value / 1e3:.0f}k", f"{value / 1e6:.0f}M", f"{value:.0e}"]
        return next((text for text in texts if len(text) <= width), texts[-1])

    def size_text(self, move: str) -> str:
        """A bet's or a raise's share of the pot; empty for any other move."""
        return f"{self.stakes.sizes[move]:.0%}" if self.stakes and move in self.stakes.sizes else ""

    def class_texts(self, kind: HandClass) -> list[str]:
        return [kind.name, f"{kind.chance:.1%}", equity_text(kind.equity), self.value_text(kind.ev)]

    def to_json(self, hands: Sequence[int] | None = None) -> dict[str, Any]:
        def known(value: float) -> float | None:
            return None if np.isnan(value) else float(value)

        def by_move(numbers: Iterable[float]) -> dict[str, float | None]:
            return dict(zip(self.moves, map(known, numbers), strict=True))

        def best_first(numbers: Iterable[float]) -> dict[str, float | None]:
            return dict(sorted(by_move(numbers).items(), key=lambda item: -(item[1] or 0)))

        def of_hand(hand: int) -> dict[str, Any]:
            return {
                "chance": self.chances[hand],
                "mix": by_move(self.mixes[:, hand]),
                "value": known(self.values[hand]),
                "worths": best_first(self.worths[:, hand]),
                "equity": known(self.equities[hand]),
                "evs": best_first(evs[:, hand]) if stakes else None,
            }

        stakes, evs, names = self.stakes, self.evs, self.game.names_of_hands(self.player)
        listed = np.flatnonzero(self.held).tolist() if hands is None else hands
        return {
            "player": self.player,
            "history": self.history,
            "frequencies": by_move(self.frequencies),
            "value": known(self.value),
            **{
                key: stakes and getattr(stakes, key)
                for key in ("pot", "to_call", "stacks", "sizes")
            },
            **({"solved_here": True} if self.advice.position.stance.solved else {}),
            "classes": {
                name: {
                    "chance": chance,
                    "equity": known(equity),
                    "ev": known(ev),
                    "mix": by_move(mix),
                }
                for name, chance, equity, ev, mix in self.classes()
            },
            "hands": {names[hand]: of_hand(hand) for hand in listed if self.held[hand]},
        }


def equity_text(equity: float) -> str:
    return "?" if np.isnan(equity) else f"{equity:.1%}"


def summary_after(adviser: PublicAdviser, history: Sequence[str]) -> Summary:
    """A player must be to move after `history`."""
    advice = adviser.after(history)
    position, graph = advice.position, adviser.game.graph
    held = position.stance.own.range
    if not held.any():
        held = graph.weights[position.player]
    met = held * position.met(position.player, position.stance.other.range)
    chances = met if met.any() else held
    return Summary(adviser.game, tuple(history), advice, held / held.max(), chances / chances.sum())
