"""Where one solution plays otherwise than another, as after a lock."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from nashcheck.games.forms import form_of
from nashcheck.games.game import Game
from nashcheck.solvers.advice.adviser import Adviser
from nashcheck.solvers.advice.public.adviser import PublicAdviser
from nashcheck.support.errors import InputError

from .move_table import VISIBLE
from .overview import Contents, Overview
from .summary import Summary, summary_after


class Difference(NamedTuple):
    """At an infoset, or for a group of hands. Each pair has the earlier figure first."""

    player: int
    at: str
    moves: dict[str, tuple[float, float]]
    value: tuple[float, float] | None = None  # to the mover

    @property
    def size(self) -> float:
        """The share of the mix that has gone to other moves."""
        return sum(abs(now - before) for before, now in self.moves.values()) / 2


def check_comparable(game: Game, earlier: Game, max_nodes: int) -> None:
    """The two may differ only in their locks."""
    plain = [each.unlocked or each for each in (game, earlier)]
    if type(plain[0]) is not type(plain[1]) and (game.locks or earlier.locks):
        plain = [form_of(each).lockable(max_nodes) for each in plain]
    if plain[0].fingerprint != plain[1].fingerprint:
        raise InputError(f"{game.name} and {earlier.name} differ in more than their locks")


def differences(
    overview: Overview, contents: Contents, earlier: Adviser, adviser: Adviser
) -> list[Difference]:
    """Among the decisions that are shown. A summary's whole range comes before its parts."""
    if contents.summaries:
        public = cast(PublicAdviser, earlier)
        return [each for now in contents.summaries for each in _in_summary(now, public, overview)]
    found = []
    for player, infoset in _decisions(contents):
        before, now = earlier.mix(player, infoset), adviser.mix(player, infoset)
        moves = {move: (float(before[move]), float(now[move])) for move in now}
        found.append(Difference(player, infoset, moves))
    return _largest_first(found)


def _in_summary(now: Summary, earlier: PublicAdviser, overview: Overview) -> list[Difference]:
    before = summary_after(earlier, now.history)

    def between(name: str, mixes: Sequence[np.ndarray], values: Sequence[float]) -> Difference:
        pairs = zip(mixes[0].tolist(), mixes[1].tolist(), strict=True)
        at = f"{name}|{' '.join(now.history)}"
        value = None if np.isnan(values).any() else (float(values[0]), float(values[1]))
        return Difference(now.player, at, dict(zip(now.moves, pairs, strict=True)), value)

    both, names = (before, now), now.game.names_of_hands(now.player)
    if hands := overview.chosen_hands.get(now.player):
        return [
            between(names[hand], [s.mixes[:, hand] for s in both], [s.values[hand] for s in both])
            for hand in hands
        ]
    whole = between("all", [s.frequencies for s in both], [s.value for s in both])
    cells = [
        between(new.name, (old.mix, new.mix), (old.value, new.value))
        for old, new in zip(before.cells(), now.cells(), strict=True)
        if old.fill and new.fill
    ]
    return [whole, *_largest_first(cells)]


def _decisions(contents: Contents) -> Iterator[tuple[int, str]]:
    """Those of the table, if there is one: the replies in its trees could take long to solve."""
    if table := contents.table:
        for hand in table.hands:
            yield table.player, table.game.infoset_name(table.player, hand, " ".join(table.history))
    else:
        for player, tree in contents.trees.items():
            yield from ((player, each.infoset) for each in tree.walk() if not each.left_out)


def _largest_first(found: list[Difference]) -> list[Difference]:
    return sorted((each for each in found if each.size >= VISIBLE), key=lambda each: -each.size)
