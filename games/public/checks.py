"""Checks a user's game in the public form, so that a fault shows where it was made."""

from collections.abc import Iterable, Mapping
from numbers import Integral, Rational
from typing import Any

import numpy as np

from ..errors import (
    InfosetActionsError,
    InputError,
    PlayerCountError,
    ProbabilityError,
    TooLargeError,
)
from ..support.numbers import checked_number
from ..support.python_source import describe_exception
from ..tree.endless import WATCHED_DEPTH, LineWatch, state_text
from .game import PublicGame
from .graph import MAX_EDGES
from .nodes import Ending, Hands, PublicChance, PublicDecision


def check_public_game(game: PublicGame) -> None:
    place = game.name
    try:
        _check_hands(game)
        seen, pending, edges, watch = set(), [(game.root, 0)], 0, LineWatch()
        while pending:
            state, depth = pending.pop()
            if state in seen:
                continue
            seen.add(state)
            place = f"{game.name}, in the public state {state_text(state)}"
            if depth >= WATCHED_DEPTH:
                watch.visit(state, depth)
            following = _checked(game, game.public_node(state))
            if (edges := edges + len(following)) > MAX_EDGES:
                raise TooLargeError(f"the public states have more than {MAX_EDGES:,} moves")
            pending += [(after, depth + 1) for after in following]
        place = game.name
        _check_chances(game)
    except InputError as error:
        raise type(error)(f"{place}: {str(error).removeprefix(game.name + ': ')}") from None
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"{place}: {describe_exception(error)}") from error


def _check_hands(game: PublicGame) -> None:
    if not hasattr(game, "root") or not hasattr(game, "hands"):
        raise InputError("a public game sets `root` and `hands`; is super().__init__() called?")
    if isinstance(game.hands, Hands) or len(game.hands) != 2:
        raise PlayerCountError("`hands` must be two Hands, one for each player")
    for hands in game.hands:
        if len(set(hands.names)) != len(hands.names) or not all(
            isinstance(name, str) and "|" not in name for name in hands.names
        ):
            raise InputError("hands need names that are different strings, without '|'")
        if not 0 < len(hands.names) == len(hands.weights) or not all(
            isinstance(weight, Integral) and weight > 0 for weight in hands.weights
        ):
            raise ProbabilityError("each hand needs a weight that is a positive whole number")
    first, second = (range(len(hands.names)) for hands in game.hands)
    if not all(mine in first and theirs in second for mine, theirs in game.clashes):
        raise InputError("`clashes` must be pairs of hands' positions")
    if len(set(game.clashes)) == len(first) * len(second):
        raise ProbabilityError("every pair of hands clashes, so none can be dealt")


def _checked(game: PublicGame, node: Any) -> list[Any]:
    """The states that follow a sound node."""
    if isinstance(node, Ending):
        _check_ending(game, node)
        return []
    if isinstance(node, PublicDecision):
        if node.player not in (0, 1):
            raise PlayerCountError(f"a player must be 0 or 1, not {node.player!r}")
        if not isinstance(node.moves, Mapping) or node.default not in node.moves:
            raise InfosetActionsError(f"the default {node.default!r} must be one of the moves")
        _check_labels(node.moves)
        return list(node.moves.values())
    if isinstance(node, PublicChance):
        _check_labels(shown.label for shown in node.outcomes)
        for shown in node.outcomes:
            if not isinstance(shown.probability, Rational) or shown.probability < 0:
                raise ProbabilityError(
                    f"the probability {shown.probability!r} must be a Fraction, and not negative"
                )
        return [shown.state for shown in node.outcomes]
    raise InputError(
        "public_node() must return a PublicDecision, a PublicChance or an Ending, "
        f"not {state_text(node)}"
    )


def _check_labels(given: Iterable[Any]) -> None:
    labels = list(given)
    for label in labels:
        if not isinstance(label, str) or label.split() != [label] or "|" in label:
            raise InfosetActionsError(f"the label {label!r} must be one word, without '|'")
    if not labels or len(set(labels)) < len(labels):
        raise InfosetActionsError("there must be at least one move, and no label twice")


def _check_ending(game: PublicGame, ending: Ending) -> None:
    for row in ending.payoffs:
        for payoff in row:
            checked_number(payoff, "a payoff")
    if len({len(row) for row in ending.payoffs}) != 1:
        raise InputError("an Ending's payoffs must be rows of one length")
    counts = (len(ending.payoffs), len(ending.payoffs[0]))
    for hands, classes, count in zip(game.hands, ending.classes, counts, strict=True):
        if not isinstance(classes, tuple) or len(classes) != len(hands.names):
            raise InputError("an Ending's classes must be two tuples, with an entry for each hand")
        if not set(classes) <= set(range(count)):
            raise InputError("an Ending's classes must be positions in its payoffs")


def _check_chances(game: PublicGame) -> None:
    """The outcomes that any two hands allow must have probabilities that add to 1."""
    graph = game.graph
    for state, node in enumerate(graph.nodes):
        if isinstance(node, PublicChance):
            first, second = (graph.possible(p, graph.successors(state)) for p in (0, 1))
            chances = np.array([float(shown.probability) for shown in node.outcomes])
            totals = (first.T * chances) @ second
            dealt = np.outer(graph.possible(0, state), graph.possible(1, state))
            dealt &= graph.deal.compatible
            for mine, theirs in np.argwhere(dealt & (abs(totals - 1) > 1e-12))[:1]:
                raise ProbabilityError(
                    f"with the hands {game.hands[0].names[mine]!r} and "
                    f"{game.hands[1].names[theirs]!r}, the probabilities of the reveal that starts "
                    f"with {node.outcomes[0].label!r} add to {totals[mine, theirs]:.12g}, not to 1"
                )
