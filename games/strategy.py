"""Behaviour strategies: dense over a `Tree`, or sparse over a public game's histories."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .definition import Number
from .errors import PolicyError
from .game import Game
from .public.game import PublicGame
from .public.histories import PublicTree
from .support.numbers import checked_number, exact_array, filled, is_exact, to_fraction
from .support.options import unknown
from .tree.tree import Tree

Mix = dict[str, Number]
# A mix as users give it: by action label, or one probability for each action in order.
GivenMix = Mapping[str, Any] | Sequence[Any]


class Strategy(ABC):
    """One player's mix at every infoset. `probabilities` holds floats, or is an exact array."""

    game: Game
    player: int
    probabilities: np.ndarray

    @abstractmethod
    def mix(self, infoset: str) -> Mix:
        """The probability of each action at the infoset of this name."""

    @abstractmethod
    def mixes(self) -> Iterator[tuple[str, Mix]]:
        """Each stored infoset with its mix. At any other, a sparse strategy plays the default."""

    @property
    def exact(self) -> bool:
        return is_exact(self.probabilities)

    def _plain(self, numbers: np.ndarray) -> list[Number]:
        return [to_fraction(number) for number in numbers] if self.exact else numbers.tolist()


Profile = tuple[Strategy, Strategy]


@dataclass(eq=False)
class TreeStrategy(Strategy):
    game: Tree
    player: int
    probabilities: np.ndarray  # the actions of all the player's infosets, end to end

    def mix(self, infoset: str) -> Mix:
        infosets = self.game.infosets[self.player]
        position = infosets.position(infoset)
        start, end = infosets.first_action[position : position + 2]
        numbers = self._plain(self.probabilities[start:end])
        return dict(zip(infosets.actions[position], numbers, strict=True))

    def mixes(self) -> Iterator[tuple[str, Mix]]:
        return ((name, self.mix(name)) for name in self.game.infosets[self.player].names)


@dataclass(eq=False)
class PublicStrategy(Strategy):
    """Where `tree` holds moves of the player, they share all the probability of every hand.

    Where it holds none, inside the tree or outside it, the player makes the default move.
    """

    game: PublicGame
    player: int
    tree: PublicTree
    probabilities: np.ndarray  # a row for each of `tree.moves_of(player)`, a column for each hand

    @cached_property
    def row(self) -> np.ndarray:
        """For each node, the row of the move that leads to it; -1 if that is not the player's."""
        moves = self.tree.moves_of(self.player)
        row = np.full(len(self.tree), -1)
        row[moves] = np.arange(len(moves))
        return row

    def table(self, node: int, state: int) -> np.ndarray:
        """The probabilities, move by hand, at a node (-1 outside the tree) in a given state."""
        graph, tree = self.game.graph, self.tree
        table = filled((int(graph.move_count[state]), graph.hand_count[self.player]), 0, self.exact)
        if node < 0 or tree.child_count[node] == 0:
            table[graph.default[state]] += 1
        else:
            children = slice(tree.first_child[node], tree.first_child[node + 1])
            table[tree.move[children]] = self.probabilities[self.row[children]]
        return table

    def mix(self, infoset: str) -> Mix:
        hand, moves, state = locate(self.game, self.player, infoset)
        numbers = self._plain(self.table(self.tree.find(moves), state)[:, hand])
        return dict(zip(self.game.graph.labels[state], numbers, strict=True))

    def mixes(self) -> Iterator[tuple[str, Mix]]:
        graph, tree = self.game.graph, self.tree
        names = self.game.hands[self.player].names
        for node in np.flatnonzero((tree.kind == self.player) & (tree.child_count > 0)).tolist():
            state = int(tree.state[node])
            table = self.table(node, state)
            for hand in np.flatnonzero(graph.possible(self.player, state)).tolist():
                mix = dict(zip(graph.labels[state], self._plain(table[:, hand]), strict=True))
                yield f"{names[hand]}|{tree.histories[node]}", mix


def locate(game: PublicGame, player: int, infoset: str) -> tuple[int, list[int], int]:
    """The hand, the moves so far and the state that an infoset's name stands for."""
    return Locator(game, player)(infoset)


class Locator:
    """`locate` for many names, which works out each hand and each history once."""

    def __init__(self, game: PublicGame, player: int) -> None:
        self._game, self._player, self._names = game, player, game.hands[player].names
        self._hands: dict[str, int] = {}
        self._histories: dict[str, tuple[list[int], int, np.ndarray]] = {}

    def __call__(self, infoset: str) -> tuple[int, list[int], int]:
        hand_text, bar, history = infoset.partition("|")
        try:
            if not bar:
                example = f"'{self._names[0]}|'"
                raise PolicyError(f"write the hand, '|', then the moves so far, as in {example}")
            if hand_text not in self._hands:
                self._hands[hand_text] = self._hand(hand_text)
            if history not in self._histories:
                self._histories[history] = self._history(history)
            hand, (moves, state, possible) = self._hands[hand_text], self._histories[history]
            if not possible[hand]:
                raise PolicyError("that hand cannot be held there")
        except PolicyError as error:
            whose = f"player {self._player + 1}"
            raise PolicyError(f"{whose} has no infoset {infoset!r}: {error}") from None
        return hand, moves, state

    def _hand(self, text: str) -> int:
        if (name := self._game.hand_name(text.strip())) not in self._names:
            raise PolicyError(unknown("hand", text, self._names))
        return self._names.index(name)

    def _history(self, text: str) -> tuple[list[int], int, np.ndarray]:
        graph = self._game.graph
        moves, state = graph.follow(text.split())
        if graph.kind[state] != self._player:
            raise PolicyError("that player does not move there")
        return moves, state, graph.possible(self._player, state)


def strategy_from_mixes(
    game: Game, player: int, mixes: Mapping[str, GivenMix], sparse: bool = False
) -> Strategy:
    """The strategy with these mixes, and uniform play at the infosets that they leave out.

    It is exact if no probability is a float. The referee, not this, checks that they add to 1.
    A public game is laid out whole, so check its size first; unless the strategy is `sparse`,
    and makes the default move where the mixes say nothing.
    """
    if isinstance(game, Tree):
        return _tree_strategy(game, player, mixes)
    assert isinstance(game, PublicGame)
    return _public_strategy(game, player, mixes, sparse)


def uniform_profile(game: Game) -> Profile:
    return strategy_from_mixes(game, 0, {}), strategy_from_mixes(game, 1, {})


def _by_position(infoset: str, mix: GivenMix, actions: Sequence[str]) -> dict[int, Number]:
    """The probabilities given, each under its action's position."""
    if isinstance(mix, Mapping):
        try:
            given = {actions.index(str(label)): p for label, p in mix.items()}
        except ValueError:
            label = next(str(label) for label in mix if str(label) not in actions)
            message = unknown("action", label, actions)
            raise PolicyError(f"at infoset {infoset!r}: {message}") from None
    elif isinstance(mix, Sequence | np.ndarray) and len(mix) == len(actions):
        given = dict(enumerate(mix))
    else:
        raise PolicyError(f"infoset {infoset!r} needs a probability for each of {list(actions)}")
    for position, p in given.items():
        if not (type(p) is float and 0 <= p <= 1):
            given[position] = checked_number(p, f"a probability at infoset {infoset!r}")
    return given


def _over_shares(widths: np.ndarray, places: list[int], given: list[Number]) -> np.ndarray:
    """`1 / widths` (0 for 0), with the given probabilities written over it at flat positions."""
    exact = not any(isinstance(p, float) for p in given)
    shares = filled(int(widths.max(initial=0)), 1, exact) / np.arange(1, widths.max(initial=0) + 1)
    probabilities = np.append(filled(1, 0, exact), shares)[widths]
    probabilities.flat[places] = exact_array(given) if exact else np.array(given, dtype=np.float64)
    return probabilities


def _tree_strategy(game: Tree, player: int, mixes: Mapping[str, GivenMix]) -> TreeStrategy:
    infosets = game.infosets[player]
    places: list[int] = []
    given: list[Number] = []
    for name, mix in mixes.items():
        position = infosets.position(str(name))
        places += range(*infosets.first_action[position : position + 2])
        found = _by_position(name, mix, infosets.actions[position])
        given += [found.get(move, 0) for move in range(len(infosets.actions[position]))]
    widths = np.diff(infosets.first_action)
    return TreeStrategy(game, player, _over_shares(np.repeat(widths, widths), places, given))


def _public_strategy(
    game: PublicGame, player: int, mixes: Mapping[str, GivenMix], sparse: bool
) -> PublicStrategy:
    graph, hands = game.graph, game.graph.hand_count[player]
    lines: dict[tuple[int, ...], int] = {}  # each history that is given a probability
    line_of: list[int] = []
    hand_of: list[int] = []
    given: list[Number] = []
    locator, defaults = Locator(game, player), graph.default.tolist()
    for name, mix in mixes.items():
        hand, moves, state = locator(str(name))
        found = _by_position(name, mix, graph.labels[state])
        # The mix replaces what would be played without it, so that much must be written over.
        replaced = [defaults[state]] if sparse else range(len(graph.labels[state]))
        for move in {*replaced, *(move for move, p in found.items() if p)}:
            line_of.append(lines.setdefault((*moves, move), len(lines)))
            hand_of.append(hand)
            given.append(found.get(move, 0))
    tree = _with_defaults(game, player, lines) if sparse else PublicTree.whole(graph)
    own_moves = tree.moves_of(player)
    rows = np.searchsorted(own_moves, [tree.find(line) for line in lines])
    places = (rows[line_of] * hands + np.array(hand_of, dtype=np.int64)).tolist()
    if sparse:
        shares = tree.move[own_moves] == graph.default[tree.state[tree.parent[own_moves]]]
    else:
        shares = tree.child_count[tree.parent[own_moves]]
    widths = np.repeat(shares.astype(np.int64)[:, None], hands, axis=1)
    return PublicStrategy(game, player, tree, _over_shares(widths, places, given))


def _with_defaults(game: PublicGame, player: int, lines: Iterable[Sequence[int]]) -> PublicTree:
    """The tree of these histories, with the default move wherever it holds one of the player's."""
    tree, _ = PublicTree.of_histories(game.graph, lines)
    deciding = np.flatnonzero((tree.kind == player) & (tree.child_count > 0))
    defaults = game.graph.default[tree.state[deciding]]
    lacking = tree.child(deciding, defaults) < 0
    parent, move = (
        np.append(tree.parent, deciding[lacking]),
        np.append(tree.move, defaults[lacking]),
    )
    return PublicTree.sorted_from(game.graph, parent, move)[0]
