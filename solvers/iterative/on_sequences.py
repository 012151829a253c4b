"""What the methods on the sequence form share: counted gradients, their gap and their state."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import scipy  # which loads `sparse` only when it is used

from nashcheck.games.sequence_form.treeplex import Point, Treeplex
from nashcheck.games.strategy import Profile

from ..interface import Answer, Problem
from ..lp.many_hands import refuse_many_hands
from ..run.state import Arrays
from .stepper import Stepper

# The payoffs both ways round, with the entries that they are made of; and a method's own vectors.
_BYTES_PER_TERMINAL, _BYTES_PER_SEQUENCE = 90, 200


class Payoffs:
    """A payoff matrix, laid out for both players' gradients."""

    def __init__(self, matrix: "scipy.sparse.csr_array") -> None:
        from nashcheck.games.sequence_form.kernels import pushed  # numba loads slowly

        self._pushed, self._shape = pushed, matrix.shape
        # For each player, row by row: what each sequence of the opponent pays them.
        self._paid = [
            (rows.indptr.astype(np.uint32), rows.indices.astype(np.uint32), rows.data)
            for rows in (matrix.T.tocsr(), -matrix)
        ]

    def gains(self, player: int, opposing_plan: np.ndarray) -> np.ndarray:
        if opposing_plan.shape != (self._shape[1 - player],):
            raise ValueError(f"that is not a plan of player {2 - player}")
        return self._pushed(*self._paid[player], opposing_plan, self._shape[player])

    def gap(self, players: Sequence[Treeplex], plans: Sequence[np.ndarray]) -> float:
        return sum(players[p].best_response(self.gains(p, plans[1 - p])).value for p in (0, 1))


class SequenceStepper(Stepper):
    """A method needs `iterate` and `plans`. Each call of `gains` counts as a pass over the game."""

    # The attributes that the iterations change: numbers, arrays, `Point`s, or lists of the last
    # two. No two may share an array, as a saved state is filled into them in place.
    kept: tuple[str, ...] = ()
    note: str | None = None

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        refuse_many_hands(problem)
        size = problem.game.size
        needed = size.terminals * _BYTES_PER_TERMINAL + sum(size.sequences) * _BYTES_PER_SEQUENCE
        problem.require_memory(needed, f"the sequence form of {problem.game.name}")
        self.form = problem.sequence_form
        self.players = self.form.players
        with problem.clock.phase("setup"):
            _warm_up()
        with problem.clock.phase("build"):
            self._payoffs = Payoffs(self.form.A)
        self._tree_nodes, self._touched = size.nodes, np.zeros(1, np.int64)

    @abstractmethod
    def plans(self) -> Sequence[np.ndarray]:
        """The two realisation plans to answer with."""

    @property
    def coupling(self) -> float:
        """The scale of step sizes. To find it is a part of building."""
        with self.problem.clock.phase("build"):
            return self.form.coupling

    def gains(self, player: int, opposing_plan: np.ndarray) -> np.ndarray:
        """The gradient of the player's own payoff."""
        self.touch(self._tree_nodes)
        return self._payoffs.gains(player, opposing_plan)

    def touch(self, nodes: int) -> None:
        self._touched[0] += nodes

    @property
    def nodes_touched(self) -> int:
        return int(self._touched[0])

    def profile(self) -> Profile:
        return self.form.profile(*self.plans())

    def gap(self) -> float:
        return self._payoffs.gap(self.players, self.plans())

    def answer(self, gap: float | None) -> Answer:
        return replace(super().answer(gap), note=self.note)

    def state(self) -> Arrays:
        if not self.kept:
            return {}
        arrays = {"nodes_touched": self._touched}
        for name in self.kept:
            held = getattr(self, name)
            arrays.update(_arrays(name, np.array([held]) if isinstance(held, Real) else held))
        return arrays

    def restore(self, saved: Arrays) -> None:
        for name in self.kept:
            if isinstance(getattr(self, name), Real) and np.size(saved.get(name, ())) == 1:
                setattr(self, name, saved[name].item())
        super().restore(saved)


def _arrays(name: str, held: Any) -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(held, Point):  # whose value is no part of its strategy
        held = held.behaviour, held.plan
    if isinstance(held, np.ndarray):
        yield name, held
    elif isinstance(held, list | tuple):
        for position, part in enumerate(held):
            yield from _arrays(f"{name}_{position}", part)
    else:
        raise TypeError(f"{name} cannot be saved: keep it in an array")


def _warm_up() -> None:
    """Loads or compiles the kernels, on one decision."""
    own = Treeplex(np.array([1, 3]), np.array([0]))
    behaviour, plan, _ = own.uniform()
    gains = Payoffs(scipy.sparse.csr_array(np.ones((3, 3)))).gains(0, plan)
    own.best_response(gains)
    own.match_regrets(np.zeros(3), behaviour, gains)
    own.prox(behaviour, gains, "entropy")
    own.prox(behaviour, gains, "euclidean")
