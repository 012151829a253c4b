"""The graph of who beats whom: its strongest cycles, and its order where it has one."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, islice
from typing import Literal

import networkx as nx
import numpy as np

from nashcheck.games.errors import InputError

# The row's chance of winning less its chance of losing. A pair that never met has 0.
Margins = Sequence[Sequence[Fraction]]
Link = tuple[int, int]
CycleKind = Literal["strict", "almost-intransitive"]

CYCLES = 20
MAX_CYCLES = 1000
_MOST_TRIED = 200


@dataclass(frozen=True)
class Cycle:
    """Each member beats the next, and the last beats the first."""

    members: tuple[str, ...]
    weakest: tuple[str, str]
    margin: Fraction  # of the weakest link
    # None where the margins are not chances, and so cannot tell whether a win is certain.
    kind: CycleKind | None

    @property
    def links(self) -> list[tuple[str, str]]:
        return list(zip(self.members, (*self.members[1:], self.members[0]), strict=True))

    def __str__(self) -> str:
        return " > ".join((*self.members, self.members[0]))


def check_cycle_limit(most: int) -> None:
    if not isinstance(most, int) or not 1 <= most <= MAX_CYCLES:
        raise InputError(f"the cycles to list must number 1 to {MAX_CYCLES:,}, not {most!r}")


def signs(margins: Margins) -> np.ndarray:
    tops = ([margin.numerator for margin in row] for row in margins)
    return np.array([[(top > 0) - (top < 0) for top in row] for row in tops], dtype=np.int8)


def layers(beats: np.ndarray) -> list[list[list[int]]]:
    """The groups that cycles tie together, in layers that nothing in a later layer beats."""
    groups = nx.condensation(nx.DiGraph(np.asarray(beats, dtype=np.int8)))
    return [
        sorted(sorted(groups.nodes[group]["members"]) for group in layer)
        for layer in nx.topological_generations(groups)
    ]


def strongest_cycles(
    names: Sequence[str], margins: Margins, most: int, chances: bool = True
) -> tuple[list[Cycle], bool]:
    """The `most` cycles whose weakest links are strongest, and whether there are more."""
    cycles = []
    for path in islice(_by_strength(margins, max(most + 1, _MOST_TRIED)), most + 1):
        start, margin = path.index(min(path)), margins[path[-1]][path[0]]
        members = tuple(names[member] for member in path[start:] + path[:start])
        kind: CycleKind = "strict" if margin == 1 else "almost-intransitive"
        weakest = (names[path[-1]], names[path[0]])
        cycles.append(Cycle(members, weakest, margin, kind if chances else None))
    return cycles[:most], len(cycles) > most


def _by_strength(margins: Margins, most_tried: int) -> Iterator[list[int]]:
    """Adds links from strongest to weakest. Each is the weakest link of the cycles it closes.

    The delay between two cycles is polynomial, however many there are.
    """
    beats = signs(margins) > 0
    groups = (group for layer in layers(beats) for group in layer)
    links = [(a, b) for group in groups for a in group for b in group if beats[a, b]]

    def strength(link: Link) -> tuple[float, Fraction]:
        margin = margins[link[0]][link[1]]
        return float(margin), margin

    links.sort(key=strength, reverse=True)
    graph, reaches = nx.DiGraph(), np.eye(len(margins), dtype=bool)
    for _, level in groupby(enumerate(links), key=lambda each: strength(each[1])):
        closing = []
        for turn, (winner, loser) in level:
            graph.add_edge(winner, loser, turn=turn)
            if reaches[loser, winner]:
                closing.append((loser, winner, turn))
            if not reaches[winner, loser]:
                reaches[reaches[:, winner]] |= reaches[loser]
        paths = [_paths_before(graph, *each) for each in closing[:most_tried]]
        yield from heapq.merge(*paths, key=len)


def _paths_before(graph: nx.DiGraph, start: int, end: int, turn: int) -> Iterator[list[int]]:
    earlier = nx.subgraph_view(graph, filter_edge=lambda a, b: graph[a][b]["turn"] < turn)
    return nx.shortest_simple_paths(earlier, start, end)
