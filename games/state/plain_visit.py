"""Visits each state of a definition once, through its `node`."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import count, islice
from typing import Any

from nashcheck.support.errors import InputError, TooLargeError
from nashcheck.support.python_source import describe_exception
from nashcheck.support.text import state_text

from ..definition import CHANCE, TERMINAL, Chance, Decision, Terminal
from ..tree.class_watch import ClassWatch
from ..tree.infoset_names import InfosetNames, frozen_key
from ..tree.state_watch import StateWatch
from ..tree.walk import checked_decision, checked_outcomes, not_a_node
from .arrays import MAX_DEPTH
from .builder import GraphBuilder
from .definition import StateGame
from .survey import too_deep

# The limits are checked after so many more moves.
_MOVES_PER_CHECK = 20_000
_ADVICE = " Histories share a state only if it is equal, so keep the past out of it."


class PlainVisit:
    def __init__(self, definition: StateGame, builder: GraphBuilder) -> None:
        self._builder, self._node_of = builder, StateWatch(definition).node
        self._numbers: dict[Hashable, int] = defaultdict(count().__next__)
        self._names = (InfosetNames("a view"), InfosetNames("a view"))
        # For each player and view: its number, and the keys of its moves as they were given.
        self._views: tuple[dict[Hashable, tuple[int, tuple[Any, ...]]], ...] = ({}, {})
        self._classes, self._next_check = ClassWatch("states"), 0
        builder.state_of = lambda number: next(islice(self._numbers, number, None))

    def run(self, start: Any) -> None:
        builder, numbers = self._builder, self._numbers
        if not _is_hashable(start):
            raise InputError(f"{builder.name}: {_unhashable(start)}")
        numbers[start]
        self._classes.see((start,))
        for _ in range(MAX_DEPTH + 1):
            layer = list(islice(reversed(numbers), len(numbers) - len(builder.kind)))
            self._visit(reversed(layer))
            if len(numbers) == len(builder.kind):
                builder.check_size(len(numbers), _ADVICE)
                return
        raise builder.located(too_deep(), len(builder.kind))

    def _visit(self, states: Iterable[Any]) -> None:
        builder, number_of = self._builder, self._numbers.__getitem__
        child = builder.child
        try:
            for state in states:
                kind, entry, following = self._read(self._node_of(state))
                self._classes.see(following)
                try:
                    child.extend(map(number_of, following))
                except TypeError:
                    raise _unhashable(next(s for s in following if not _is_hashable(s))) from None
                builder.kind.append(kind)
                builder.entry.append(entry)
                builder.width.append(len(following))
                if len(child) >= self._next_check:
                    self._next_check = len(child) + _MOVES_PER_CHECK
                    builder.check_size(len(self._numbers), _ADVICE)
        except (TooLargeError, MemoryError):
            raise
        except InputError as error:
            raise builder.located(error, len(builder.kind)) from None
        except (Exception, SystemExit) as error:
            raised = InputError(f"node() raised {describe_exception(error)}")
            raise builder.located(raised, len(builder.kind)) from error

    def _read(self, node: Any) -> tuple[int, int, Any]:
        """The node's kind, its entry, and the states that follow."""
        if isinstance(node, Decision):
            player, moves = checked_decision(node)
            self._names[player].classes.see((node.infoset,))
            try:
                view, keys = self._views[player][node.infoset]
            except (KeyError, TypeError):
                view, keys = self._first_or_unhashable(player, node.infoset, moves)
            if tuple(moves) == keys:
                return player, view, moves.values()
            return player, view, self._in_known_order(player, view, moves)
        if isinstance(node, Terminal):
            return TERMINAL, self._builder.payoff_number(node.payoff), ()
        if isinstance(node, Chance):
            outcomes, state = checked_outcomes(node), len(self._builder.kind)
            number = self._builder.distribution_number([p for p, _ in outcomes], state)
            return CHANCE, number, [after for _, after in outcomes]
        raise not_a_node(node)

    def _first_or_unhashable(
        self, player: int, view: Any, moves: Mapping[Any, Any]
    ) -> tuple[int, tuple[Any, ...]]:
        known, key = self._views[player], view if _is_hashable(view) else frozen_key(view)
        if key not in known:
            self._builder.add_view(player, self._names[player].name(view), tuple(map(str, moves)))
            self._builder.view_keys[player].append(view)
            known[key] = len(known), tuple(moves)
        return known[key]

    def _in_known_order(self, player: int, view: int, moves: Mapping[Any, Any]) -> list[Any]:
        labels, known = list(map(str, moves)), self._builder.actions[player][view]
        if sorted(labels) != sorted(known):
            raise self._builder.other_moves(player, view, labels)
        by_label = dict(zip(labels, moves.values(), strict=True))
        return [by_label[label] for label in known]


def _is_hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _unhashable(state: Any) -> InputError:
    return InputError(
        f"a state must be hashable, and {state_text(state)} is not. Use tuples for lists, "
        "frozensets for sets, and frozen=True on a dataclass."
    )
