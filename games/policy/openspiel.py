"""Strategies as OpenSpiel's policies, and back."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from nashcheck.support.errors import PolicyError
from nashcheck.support.foreign import plain_data
from nashcheck.support.numbers import checked_number
from nashcheck.support.per_object import PerObject
from nashcheck.support.python_source import describe_exception

from ..formats.openspiel import native_game
from ..forms import form_of
from ..game import Game
from ..strategy import Strategy
from ..tree.tree import Tree
from .batches.steadiness import check_same, repeats
from .listing import ListedMix, Listing
from .precision import SINGLE_TOLERANCE

_TURN_BASED = "turn_based_simultaneous_game"
# A policy that works out its answers is asked again at about this many infosets of each player.
_MOST_ASKED_AGAIN = 512


def states_of_infosets(game: Any, tree: Tree) -> list[dict[str, Any]]:
    """For each player, a state of OpenSpiel's `game` in each infoset of the same game's tree."""
    state_at = _state_finder(game, tree)
    return [
        dict(zip(infosets.names, map(state_at, tree.first_nodes(player).tolist()), strict=True))
        for player, infosets in enumerate(tree.infosets)
    ]


def _state_finder(game: Any, tree: Tree) -> Callable[[int], Any]:
    """From a node of the tree to its state in OpenSpiel's `game`."""
    states = {0: game.new_initial_state()}

    def state_at(node: int) -> Any:
        path = [node]
        while path[-1] not in states:
            path.append(int(tree.parent[path[-1]]))
        for source, child in pairwise(reversed(path)):
            state = states[source]
            chance = state.is_chance_node()
            actions = [a for a, _ in state.chance_outcomes()] if chance else state.legal_actions()
            states[child] = state.child(actions[child - tree.first_child[source]])
        return states[node]

    return state_at


def to_openspiel(strategies: Sequence[Strategy]) -> Any:
    """A `TabularPolicy`. Its `game` is turn-based, and it answers the simultaneous one's states."""
    native, states, infosets = _in_openspiel(strategies[0].game)
    from open_spiel.python.policy import TabularPolicy

    from .seated_table import SeatedTabularPolicy

    twins = _twins(_simultaneous_game(native), states)
    first, second = ({s.information_state_string(p) for s in twins[p].values()} for p in (0, 1))
    listed = dict(enumerate(state for own in states for state in own.values()))
    if shared := first & second:
        policy = SeatedTabularPolicy(native, listed, shared)
    else:
        policy = TabularPolicy(native, states=listed)
    for strategy in strategies:
        mixes = dict(strategy.mixes())
        for string, state in states[strategy.player].items():
            row, mix = policy.state_index(state), mixes[infosets[strategy.player][string]]
            policy.action_probability_array[row, state.legal_actions()] = [
                *map(float, mix.values())
            ]
            key = policy._state_key(twins[strategy.player][string], strategy.player)
            policy.state_lookup.setdefault(key, row)
    return policy


def listing_of_openspiel(game: Game, policy: Any) -> Listing:
    native, states, infosets = _in_openspiel(game)
    listing = Listing("the OpenSpiel policy", players=set(getattr(policy, "player_ids", (0, 1))))
    if not listing.players <= {0, 1}:
        raise PolicyError(f"{listing.name} is for the players {sorted(listing.players)}")
    table = policy.policy_table() if hasattr(policy, "policy_table") else None
    held = getattr(policy, "state_lookup", table)
    known = {infoset for own in states for infoset in own}
    # A policy for a simultaneous game may know that game's states, or the turn-based one's.
    twins = _twins(_simultaneous_game(native), states)
    key_of = getattr(policy, "_state_key", lambda state, seat: state.information_state_string(seat))
    if held is None:
        in_turns = getattr(policy, "game", native).get_type().short_name == _TURN_BASED
    else:
        in_turns = not known.isdisjoint(held)
    for player, own in enumerate(states):
        answered = []
        given: dict[str, tuple[str, list[Any]]] = {}
        for string, state in own.items():
            twin, infoset = twins[player][string], infosets[player][string]
            known.add(key_of(twin, player))
            if player in listing.players and (
                mix := mix_at(policy, table, state if in_turns else twin, player)
            ):
                actions = state.legal_actions()
                if illegal := [a for a, p in mix.items() if p and a not in actions]:
                    raise PolicyError(f"{listing.name} plays {illegal[0]} at {string!r}: illegal")
                numbers = [checked_number(mix.get(a, 0), "a probability") for a in actions]
                other, first = given.setdefault(infoset, (string, numbers))
                if other == string:
                    listing.entries.append(ListedMix(listing.name, player, infoset, None, numbers))
                elif np.ptp(np.array([first, numbers], float), axis=0).max() > SINGLE_TOLERANCE:
                    raise PolicyError(
                        f"{listing.name} plays otherwise at {string!r} than at {other!r}, which "
                        "have one tensor, and so are one infoset"
                    )
                answered.append((state if in_turns else twin, actions, numbers))
        if held is None and answered:
            _ask_again(policy, player, answered[:: len(answered) // _MOST_ASKED_AGAIN + 1])
    if strangers := [key for key in held or () if key not in known]:
        raise PolicyError(f"{listing.name} has an infoset that {game.name} lacks: {strangers[0]!r}")
    return listing


def _ask_again(policy: Any, player: int, answered: list[tuple[Any, list[int], list[Any]]]) -> None:
    """Each entry is a state, its legal actions, and the probabilities that they were given."""
    first = np.array([p for _, _, numbers in answered for p in numbers], dtype=np.float64)
    places = [(state, action) for state, actions, _ in answered for action in actions]

    def name(place: int) -> str:
        state, action = places[place]
        return f"the action {action} at {state.information_state_string(player)!r}"

    for _ in range(repeats(first, len(answered))):
        mixes = [(mix_at(policy, None, state, player), actions) for state, actions, _ in answered]
        again = [mix.get(action, 0) for mix, actions in mixes for action in actions]
        check_same(first, np.array(plain_data(again, (list,)), dtype=np.float64), name)


def mix_at(policy: Any, table: Any, state: Any, player: int) -> dict[int, float]:
    """Empty where the policy has no entry."""
    import pyspiel

    infoset = state.information_state_string(player)
    try:
        if table is not None:
            return dict(table[infoset])
        if isinstance(policy, pyspiel.Policy):
            return dict(policy.action_probabilities(state))
        return dict(policy.action_probabilities(state, player))
    except KeyError:
        return {}
    except Exception as error:
        raise PolicyError(
            f"at infoset {infoset!r}, the OpenSpiel policy raised {describe_exception(error)[:400]}"
        ) from error


def _in_openspiel(game: Game) -> tuple[Any, list[dict[str, Any]], list[dict[str, str]]]:
    """OpenSpiel's game; and for each information-state string of a player, a state and infoset."""
    if (native := native_game(game)) is None:
        raise PolicyError(
            f"OpenSpiel's policies go with its own games, such as openspiel:kuhn_poker, "
            f"and {game.name} is not one"
        )
    if not (tree := tree_of(game)).by_tensor:
        states = infoset_states(game)
        return native, states, [{name: name for name in own} for own in states]
    state_at, states = _state_finder(native, tree), [{}, {}]
    infosets: list[dict[str, str]] = [{}, {}]
    for node in np.flatnonzero(tree.infoset >= 0).tolist():
        state, player = state_at(node), int(tree.kind[node])
        string = state.information_state_string(player)
        states[player][string], name = state, tree.infosets[player].names[tree.infoset[node]]
        if infosets[player].setdefault(string, name) != name:
            raise PolicyError(
                f"OpenSpiel's policies go by information-state strings, and in {game.name} "
                f"the string {string!r} stands for several infosets. Use a policy function"
            )
    return native, states, infosets


@PerObject
def infoset_states(game: Game) -> list[dict[str, Any]]:
    """`states_of_infosets` of one of OpenSpiel's games."""
    return states_of_infosets(native_game(game), tree_of(game))


def tree_of(game: Game) -> Tree:
    """That of one of OpenSpiel's games. Its policies have the locked infosets too."""
    return form_of(game.unlocked or game).flattened()


def _simultaneous_game(native: Any) -> Any:
    """The game that `native` plays in turns, or None."""
    import pyspiel

    if native.get_type().short_name != _TURN_BASED:
        return None
    parameters = dict(native.get_parameters()["game"])
    if parameters["name"] not in pyspiel.registered_names():
        return None
    return pyspiel.load_game(parameters.pop("name"), parameters)


def _twins(simultaneous: Any, states: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The same infosets' states in the simultaneous game, if there is one."""
    if simultaneous is None:
        return states
    return [{name: _replayed(simultaneous, each) for name, each in own.items()} for own in states]


def _replayed(simultaneous: Any, turn_based: Any) -> Any:
    """The simultaneous game's state in which the turn-based state's mover is choosing."""
    state, history = simultaneous.new_initial_state(), turn_based.history()[::-1]
    while history:
        if not state.is_simultaneous_node():
            state.apply_action(history.pop())
            continue
        movers = [bool(state.legal_actions(player)) for player in (0, 1)]
        if sum(movers) > len(history):
            break
        state.apply_actions([history.pop() if moves else 0 for moves in movers])
    return state
