"""What a policy says, before it is held against a game; and what is said of a strategy."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..definition import Number
from ..strategy import Mix, PublicStrategy, Strategy
from ..support.numbers import to_fraction


class Entry(NamedTuple):
    """Some or all of one infoset's mix."""

    place: str
    player: int | None  # None where the infoset's name must tell
    infoset: str
    # Labels with their probabilities. Without labels, they are all the actions, in order.
    labels: list[str] | None
    probabilities: list[Number]
    # The infoset meant if that name is empty and the game has none so named, as in merged cells.
    carried: str = ""


@dataclass
class Listing:
    name: str
    entries: list[Entry] = field(default_factory=list)
    # The players who are given a strategy, even if no entry is theirs.
    players: set[int] = field(default_factory=set)
    # The players who make the default move, not a uniform one, where no entry is theirs.
    sparse: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def is_sparse(strategy: Strategy) -> bool:
    """Whether the strategy leaves some infoset to the default move."""
    if not isinstance(strategy, PublicStrategy):
        return False
    tree, player = strategy.tree, strategy.player
    states = tree.state[(tree.kind == player) & (tree.child_count > 0)]
    return int(tree.graph.possible(player, states).sum()) < strategy.game.size.infosets[player]


def listed_mixes(strategy: Strategy, sparse: bool) -> Iterator[tuple[str, Mix]]:
    """Every mix; if `sparse`, without the moves never made and the mixes that are the default."""
    if not sparse:
        yield from strategy.mixes()
        return
    assert isinstance(strategy, PublicStrategy)
    tree, graph, player = strategy.tree, strategy.game.graph, strategy.player
    names, plain = strategy.game.hands[player].names, to_fraction if strategy.exact else float
    for node in np.flatnonzero((tree.kind == player) & (tree.child_count > 0)).tolist():
        state = int(tree.state[node])
        table = strategy.table(node, state)
        played = table != 0
        departs = played.sum(axis=0) > played[graph.default[state]]
        for hand in np.flatnonzero(departs & graph.possible(player, state)).tolist():
            moves = np.flatnonzero(played[:, hand]).tolist()
            mix: Mix = {graph.labels[state][move]: plain(table[move, hand]) for move in moves}
            yield f"{names[hand]}|{tree.histories[node]}", mix
