"""Checks a user's game in the public form, so that a fault shows where it was made."""

import math

import numpy as np

from nashcheck.support.errors import InputError, ProbabilityError, TooLargeError
from nashcheck.support.migrations import REVEAL_TOLERANCE
from nashcheck.support.numbers import exact_array, number_text
from nashcheck.support.python_source import describe_exception
from nashcheck.support.text import state_text

from ..tree.class_watch import ClassWatch
from ..tree.endless import WATCHED_DEPTH, LineWatch
from .game import PublicGame
from .graph import MAX_EDGES, PublicGraph
from .nodes import PublicChance, PublicDecision, PublicNode

_PROBE_BITS = 20


def check_public_game(game: PublicGame) -> None:
    place = None
    try:
        rules = game.frozen
        seen, edges, watch = set(), 0, LineWatch()
        pending, classes = [(game.root, 0)], ClassWatch("public states")
        classes.see((game.root,))
        while pending:
            state, depth = pending.pop()
            if state in seen:
                continue
            seen.add(state)
            place = (state,)
            if depth >= WATCHED_DEPTH:
                watch.visit(state, depth)
            following = _following(rules.node(state))
            classes.see(following)
            edges += len(following)
            if edges > MAX_EDGES:
                raise TooLargeError(f"the public states have more than {MAX_EDGES:,} moves")
            pending += [(after, depth + 1) for after in following]
        place = None
        _check_chances(game.graph, REVEAL_TOLERANCE if rules.as_stored else 0)
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        where = f"{game.name}, in the public state {state_text(*place)}" if place else game.name
        if isinstance(error, InputError):
            raise type(error)(f"{where}: {str(error).removeprefix(game.name + ': ')}") from None
        raise InputError(f"{where}: {describe_exception(error)}") from error


def _following(node: PublicNode) -> list:
    if isinstance(node, PublicDecision):
        return list(node.moves.values())
    return [shown.state for shown in node.outcomes] if isinstance(node, PublicChance) else []


def _check_chances(graph: PublicGraph, tolerance: float) -> None:
    """The outcomes that any two hands allow must have probabilities that add to 1."""
    seen = set()
    for state, node in enumerate(graph.nodes):
        if not isinstance(node, PublicChance):
            continue
        # A last outcome of chance -1, which all hands allow, makes the right total 0.
        states = np.append(graph.successors(state), state)
        chances = (*(shown.probability for shown in node.outcomes), -1)
        if (key := (chances, graph.exclusion[states].tobytes())) in seen:
            continue
        seen.add(key)
        first, second = (graph.possible(player, states) for player in (0, 1))
        for mine in _suspects(graph, chances, first, second)[:1]:
            misses = (exact_array(chances) * first[:, mine]) @ second * graph.deal.allows(0, mine)
            theirs = int(np.argmax(abs(misses)))
            if abs(misses[theirs]) > tolerance:
                raise ProbabilityError(
                    f"with the hands {graph.hands[0].names[mine]!r} and "
                    f"{graph.hands[1].names[theirs]!r}, the probabilities of the reveal that "
                    f"starts with {node.outcomes[0].label!r} add to "
                    f"{number_text(1 + misses[theirs])}, not to 1"
                )


def _suspects(graph: PublicGraph, chances: tuple, first: np.ndarray, second: np.ndarray) -> list:
    """The first player's hands for which some total is not 0, by Freivalds's test.

    One random mix of the opposing hands stands for them all, which takes linear time.
    """
    probe = np.random.default_rng(0).integers(1, 2**_PROBE_BITS, second.shape[1])
    denominator = math.lcm(*(chance.denominator for chance in chances))
    whole = np.array([int(chance * denominator) for chance in chances], dtype=object)
    if int(probe.sum()) * abs(whole).sum() < 2**63:
        whole = whole.astype(np.int64)
    return np.flatnonzero(whole @ (graph.deal.unblocked(0, second * probe) * first)).tolist()
