"""One player's strategy as a tree to read: their decisions, each under the own move before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..definition import TERMINAL, Number
from ..errors import TooLargeError
from ..public.strategy import PublicStrategy
from ..sequence_form import compile_game
from ..strategy import Strategy
from ..support.arrays import groups

MAX_CHOICES = 200_000
# With no depth given, the tree stops before the level that would pass this many decisions.
_READABLE_CHOICES = 200


@dataclass(eq=False)
class Move:
    label: str
    probability: Number
    then: list["Choice"] = field(default_factory=list)
    # Whether decisions follow that are past the tree's depth.
    cut: bool = False


@dataclass(eq=False)
class Choice:
    infoset: str
    # What the player has seen since their last move; in a `Tree`, the infoset's name.
    seen: str
    # In a public game, the hand's position.
    hand: int | None = None
    # False where the player's own earlier moves never lead here.
    reached: bool = True
    moves: list[Move] = field(default_factory=list)


@dataclass(frozen=True)
class StrategyTree:
    choices: list[Choice]
    depth: int
    complete: bool

    def walk(self) -> Iterator[Choice]:
        pending = self.choices[::-1]
        while pending:
            yield (choice := pending.pop())
            pending += [after for move in choice.moves for after in move.then][::-1]


def strategy_tree(
    strategy: Strategy,
    history: Sequence[str] = (),
    hand: int | str | None = None,
    depth: int | None = None,
    least: float = 0.0,
) -> StrategyTree:
    """The decisions from `history` on, `depth` own moves deep, without moves rarer than `least`.

    `hand` is a hand's position in a public game; in a `Tree`, text that first infosets must hold.
    """
    guide = _PublicGuide(strategy) if isinstance(strategy, PublicStrategy) else _TreeGuide(strategy)
    level = roots = guide.first(history, hand)
    count, reached_depth = 0, 0
    while level:
        count, reached_depth = count + len(level), reached_depth + 1
        room = (_READABLE_CHOICES if depth is None else MAX_CHOICES) - count
        following: list[tuple[Move, list[Choice]]] = []
        for choice in level:
            mix = strategy.mix(choice.infoset)
            choice.moves = [Move(label, p) for label, p in mix.items() if p >= least]
            for move in choice.moves:
                if after := guide.after(choice, move.label):
                    move.cut, room = True, room - len(after)
                    if room >= 0:
                        following.append((move, after))
        if room < 0 and depth is not None and reached_depth < depth:
            raise TooLargeError(
                f"depth {reached_depth + 1} holds more than {MAX_CHOICES:,} decisions; ask for "
                "less depth, one hand, a history or a higher least probability"
            )
        if room < 0 or reached_depth == depth:
            break
        for move, after in following:
            move.then, move.cut = after, False
        level = [choice for _, after in following for choice in after]
    cut = any(move.cut for choice in level for move in choice.moves)
    return StrategyTree(roots, reached_depth, complete=not cut)


class _PublicGuide:
    def __init__(self, strategy: PublicStrategy) -> None:
        self._strategy, self._player, self._graph = strategy, strategy.player, strategy.game.graph

    def first(self, history: Sequence[str], hand: int | str | None) -> list[Choice]:
        reach = self._strategy.reach_after(self._graph.follow(history)[0])
        choices = []
        for held in range(self._graph.hand_count[self._player]):
            if hand in (None, held):
                for choice in self._next(held, list(history)):
                    choice.reached = bool(reach[held] > 1e-9)
                    choices.append(choice)
        return choices

    def after(self, choice: Choice, label: str) -> list[Choice]:
        assert choice.hand is not None
        return self._next(choice.hand, [*choice.infoset.partition("|")[2].split(), label])

    def _next(self, hand: int, history: list[str]) -> list[Choice]:
        graph, choices = self._graph, []
        pending: list[tuple[int, list[str]]] = [(graph.follow(history)[1], [])]
        while pending:
            state, seen = pending.pop()
            if graph.kind[state] == TERMINAL or not graph.possible(self._player, state)[hand]:
                continue
            if graph.kind[state] == self._player:
                infoset = self._strategy.game.infoset_name(
                    self._player, hand, " ".join(history + seen)
                )
                choices.append(Choice(infoset, " ".join(seen), hand))
            else:
                edges = zip(graph.successors(state).tolist(), graph.labels[state], strict=True)
                pending += [(after, [*seen, label]) for after, label in edges][::-1]
        return choices


class _TreeGuide:
    def __init__(self, strategy: Strategy) -> None:
        self._tree, self._player = strategy.game.flattened(), strategy.player
        self._infosets = self._tree.infosets[self._player]
        form = compile_game(self._tree)
        self._treeplex = treeplex = form.players[self._player]
        self._plan = treeplex.plan(form.behaviour(strategy).astype(np.float64))
        self._following = groups(treeplex.parent, treeplex.sequence_count)

    def first(self, history: Sequence[str], hand: int | str | None) -> list[Choice]:
        tree = self._tree
        nodes = tree.first_decisions(tree.nodes_after(history), (self._player,))
        choices = self._choices(np.unique(tree.infoset[nodes]))
        for choice in choices:
            before = self._treeplex.parent[self._infosets.position(choice.infoset)]
            choice.reached = bool(self._plan[before] > 1e-9)
        if hand is None:
            return choices
        named = [choice for choice in choices if choice.infoset == hand]
        return named or [choice for choice in choices if str(hand) in choice.infoset]

    def after(self, choice: Choice, label: str) -> list[Choice]:
        position = self._infosets.position(choice.infoset)
        move = self._infosets.actions[position].index(label)
        return self._choices(self._following[self._treeplex.first[position] + move])

    def _choices(self, positions: np.ndarray) -> list[Choice]:
        return [
            Choice(self._infosets.names[i], self._infosets.names[i]) for i in positions.tolist()
        ]
