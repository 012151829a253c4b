"""The batches of a public game."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from nashcheck.support.arrays import runs

from ...public.game import PublicGame
from ...public.graph import PublicGraph
from ...public.notation import infoset_name
from .batch import BatchRows, columns_of


class PublicColumns:
    """What all the batches of a public game share. It holds no reference to that game."""

    def __init__(self, game: PublicGame) -> None:
        graph, self.tensors = game.graph, game.openspiel_tensors
        deciding = graph.default >= 0
        self.actions, columns = columns_of([graph.labels[s] for s in np.flatnonzero(deciding)])
        self.of_edge = np.zeros(len(graph.target), dtype=np.int64)
        self.of_edge[np.repeat(deciding, graph.move_count)] = columns


class PublicRows(BatchRows):
    """Row `r` is the hand `hand[r]` after `lines[line[r]]`, which leads to `state[r]`."""

    def __init__(
        self,
        graph: PublicGraph,
        columns: PublicColumns,
        lines: Sequence[tuple[str, ...]],
        state: np.ndarray,
        line: np.ndarray,
        hand: np.ndarray,
    ) -> None:
        widths = graph.move_count[state]
        player = int(graph.kind[state[0]])
        edges = runs(graph.first_edge[state], widths)
        super().__init__(player, columns.actions, widths, columns.of_edge[edges])
        self._tensors, self.has_ids = columns.tensors, columns.tensors is not None
        self._names = graph.hands[player].names
        self._lines, self._line, self._hand = lines, line, hand

    @cached_property
    def hands(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(map(self._names.__getitem__, self._hand.tolist()))

    @cached_property
    def histories(self) -> tuple[tuple[str, ...], ...]:  # type: ignore[override]
        return tuple(map(self._lines.__getitem__, self._line.tolist()))

    @cached_property
    def tensors(self) -> np.ndarray | None:  # type: ignore[override]
        return self._tensors(self.player, self._hand, self.histories) if self._tensors else None

    @cached_property
    def infosets(self) -> tuple[str, ...]:  # type: ignore[override]
        pairs = zip(self.hands, self.histories, strict=True)
        return tuple(infoset_name(hand, " ".join(history)) for hand, history in pairs)
