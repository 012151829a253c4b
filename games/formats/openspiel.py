"""Any two-player OpenSpiel game that has information states: as a `Tree`, or else as our twin."""

import importlib
import inspect
import math
import random
import re
import statistics
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from nashcheck.support.document.text import counted
from nashcheck.support.errors import (
    EndlessGameError,
    FormatError,
    ImperfectRecallError,
    InfosetActionsError,
    InputError,
    PlayerCountError,
    ProbabilityError,
    TooLargeError,
)
from nashcheck.support.limits import CrashError, isolated
from nashcheck.support.numbers import checked_number, exact_distribution, simple_fraction
from nashcheck.support.options import typed_options, unknown
from nashcheck.support.per_object import PerObject

from ..game import MAX_NODES, Game
from ..tree.builder import TreeBuilder, labels_text, too_many_nodes
from ..tree.endless import endless
from ..tree.matrix import action_labels, unequal_sums
from ..tree.tree import Tree
from .openspiel_tensors import Tensors, has_tensors
from .openspiel_twins import Twin, twin_of

PREFIX = "openspiel:"

_PROBES = 33
_LONGEST_PROBE = 10_000
_NODES_OF_A_GLANCE = 30_000
_SUM_ROUNDING = 1e-12
# What C++ exceptions become in Python.
_FROM_OPENSPIEL = (RuntimeError, ValueError, IndexError, OverflowError, TypeError, MemoryError)
# Where infosets are named by long histories, memory runs out long before the nodes do. So names
# of more than this length may add up to only so many characters for each node allowed.
_LONG_NAME, _CHARACTERS_PER_NODE = 1_000, 20
_NAMES_GROW = ", and its infosets' names fill memory"
# Our own option, which may stand among OpenSpiel's or after them.
_INFOSETS_OPTION = re.compile(r"(?<=[,:(])\s*infosets\s*=([^,()]*)")
_WAYS_TO_TELL_INFOSETS = ("string", "tensor")


def is_openspiel_game(source: Any) -> bool:
    return hasattr(source, "new_initial_state") and hasattr(source, "get_type")


def load_openspiel(text: str, max_nodes: int = MAX_NODES) -> Game:
    """`liars_dice,numdice=2`, or OpenSpiel's own `liars_dice(numdice=2)`."""
    import pyspiel

    name, (theirs, infosets) = PREFIX + text, _without_our_option(text)
    parameters = _parameters(pyspiel, theirs)
    family = parameters.pop("name")

    def read() -> Tree:
        try:
            game = pyspiel.load_game(family, parameters)
        except _FROM_OPENSPIEL as error:
            raise _refusal(name, error) from None
        return _tree(pyspiel, game, max_nodes, name, by_tensor=infosets == "tensor")

    twin = twin_of(family, parameters)
    if twin and twin.only_by_tensor and infosets == "string":
        twin = None
    return _listed_or_twin(partial(_guarded, read, name), twin, name, max_nodes)


def _without_our_option(text: str) -> tuple[str, str | None]:
    """OpenSpiel's part of a name, and the value of `infosets` if that is given."""
    if not (ways := [way.strip() for way in _INFOSETS_OPTION.findall(text)]):
        return text, None
    if len(ways) > 1:
        raise InputError(f"{PREFIX}{text}: give the option 'infosets' once")
    if ways[0] not in _WAYS_TO_TELL_INFOSETS:
        raise InputError(unknown("value of infosets", ways[0], _WAYS_TO_TELL_INFOSETS))
    return _INFOSETS_OPTION.sub("", text).rstrip(", "), ways[0]


def game_of_openspiel(game: Any, max_nodes: int = MAX_NODES) -> Game:
    import pyspiel

    name, is_native = PREFIX + str(game), type(game).__module__.startswith("pyspiel")

    def listed() -> Tree:
        read = partial(_tree, pyspiel, game, max_nodes, None)
        # `add_noise` draws each payoff when it is first read, so a copy would become another game.
        tree = _guarded(read, name) if is_native and "add_noise" not in name else read()
        # The object that the user gave may have no name to be loaded by.
        native_game.keep(tree, _in_turns(pyspiel, game))
        return tree

    twin = twin_of(game.get_type().short_name, game.get_parameters()) if is_native else None
    return _listed_or_twin(listed, twin, name.removesuffix("()"), max_nodes)


def _listed_or_twin(
    listed: Callable[[], Tree], twin: Twin | None, name: str, max_nodes: int
) -> Game:
    if twin is None:
        return listed()
    if twin.nodes is not None and twin.nodes <= max_nodes:
        with suppress(TooLargeError):
            return listed()
    ours = twin.loaded_for(name)
    return listed() if twin.nodes is None and ours.size.nodes <= max_nodes else ours


def _guarded(read: Callable[[], Tree], name: str) -> Tree:
    try:
        return isolated(read)
    except CrashError:
        raise InputError(f"{name}: OpenSpiel crashed on this game; try other options") from None


@PerObject
def native_game(game: Game) -> Any:
    """The turn-based OpenSpiel game that `game` was read from, or None if it cannot be had."""
    if game.unlocked:
        return native_game(game.unlocked)
    if not game.openspiel:
        return None
    import pyspiel

    return _named(pyspiel, game.openspiel)


def native_twin(game: Game) -> Any:
    """OpenSpiel's game that a built-in one can stand in for, or None."""
    if not game.openspiel_twin:
        return None
    import pyspiel

    native = _named(pyspiel, _without_our_option(game.openspiel_twin)[0])
    return native if twin_of(native.get_type().short_name, native.get_parameters()) else None


def _named(pyspiel: Any, name: str) -> Any:
    """OpenSpiel misreads some names that it wrote: the text `3` comes back as a number."""
    with suppress(*_FROM_OPENSPIEL):
        parameters = _parameters(pyspiel, name)
        return pyspiel.load_game(parameters.pop("name"), parameters)
    with suppress(*_FROM_OPENSPIEL):
        return pyspiel.load_game(name)
    return None


def _in_turns(pyspiel: Any, game: Any) -> Any:
    kind = game.get_type()
    simultaneous = kind.dynamics == kind.Dynamics.SIMULTANEOUS
    return pyspiel.convert_to_turn_based(game) if simultaneous else game


def _tree(
    pyspiel: Any, game: Any, max_nodes: int, name: str | None, by_tensor: bool = False
) -> Tree:
    """Infosets are named by OpenSpiel's strings or tensors, and moves keep OpenSpiel's order."""
    given = name is None
    name = name or PREFIX + str(game).removesuffix("()")
    kind = game.get_type()
    _check_kind(game, kind, name, by_tensor)
    try:
        sequential = _in_turns(pyspiel, game)
        tensors = Tensors(sequential, made_in_turns=sequential is not game)
        tree = _Walk(sequential, name, tensors.name if by_tensor else _string).tree(max_nodes)
    except ImperfectRecallError as error:
        if by_tensor or not has_tensors(game) or not _recalls(sequential, name, tensors.name):
            raise
        advice = f"The game's tensors make other infosets: use {name},infosets=tensor"
        raise ImperfectRecallError(f"{error} {advice}") from None
    except InputError:
        raise
    except _FROM_OPENSPIEL as error:
        raise _refusal(name, error) from None
    tree.rules = f"OpenSpiel's {kind.long_name}."
    tree.by_tensor, tree.made_in_turns = by_tensor, sequential is not game
    if tree.made_in_turns:
        tree.rules += " Simultaneous moves are made in turn, unseen."
    if by_tensor:
        tree.rules += " A player knows what their tensor holds."
    if type(game).__module__.startswith(("pyspiel", "open_spiel.")):
        tree.openspiel = _loadable_name(pyspiel, sequential, kind.short_name, tree, given)
    return tree


def _string(state: Any, player: int) -> str:
    return state.information_state_string(player)


def _recalls(game: Any, name: str, infoset_of: Callable[[Any, int], str]) -> bool:
    """Whether a glance finds no fault with these infosets."""
    try:
        _Walk(game, name, infoset_of).glance()
    except (InputError, *_FROM_OPENSPIEL):
        return False
    return True


def _check_kind(game: Any, kind: Any, name: str, by_tensor: bool) -> None:
    if (players := game.num_players()) != 2:
        advice = " Try the option players=2." if "players" in kind.parameter_specification else ""
        count = counted(players, "player")
        raise PlayerCountError(f"{name} has {count}, and must have exactly 2.{advice}")
    if not kind.provides_information_state_string:
        raise InputError(f"{name} has no information states, so its infosets are not known")
    if by_tensor and not has_tensors(game):
        raise InputError(f"{name}: the game has no tensors; leave out infosets=tensor")
    if kind.chance_mode == kind.ChanceMode.SAMPLED_STOCHASTIC:
        raise InputError(f"{name} samples its chance moves, so their probabilities are not known")


def _refusal(name: str, error: Exception) -> InputError:
    return InputError(f"{name}: OpenSpiel says: {' '.join(str(error).split())[:400]}")


def _loadable_name(pyspiel: Any, game: Any, family: str, tree: Tree, given: bool) -> str | None:
    """The name under which another process gets the same game, if there is one."""
    if family not in pyspiel.registered_names() or str(game) == "efg_game()":
        return None
    again = _named(pyspiel, str(game))
    if str(again) != str(game):
        return None
    try:
        # A matrix game that was made by hand may bear the name of a registered one.
        if given and game.max_game_length() <= 2:
            twin = _Walk(again, tree.name).tree(len(tree.kind))
            return str(game) if twin.fingerprint == tree.fingerprint else None
    except (RuntimeError, InputError):
        return None
    return str(game)


def _parameters(pyspiel: Any, text: str) -> dict[str, Any]:
    """The game's name and its options, each of the type that OpenSpiel wants."""
    parts = re.fullmatch(r"\s*(\w*)\s*(?:\((.*)\)|[,:](.*))?\s*", text, re.S)
    if not parts or text.count("(") != text.count(")") or text.count("(") > 20:
        raise FormatError(f"write {PREFIX}{text} as {PREFIX}name,option=value,option=value")
    family = parts[1]
    if family.startswith("python_"):
        importlib.import_module("open_spiel.python.games")
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if family not in kinds:
        raise InputError(unknown("OpenSpiel game", family, kinds))
    defaults = kinds[family].parameter_specification
    parameters: dict[str, Any] = {"name": family}
    for option in _split(parts[2] or parts[3] or ""):
        key, equals, value = (piece.strip() for piece in option.partition("="))
        if key not in defaults:
            raise InputError(unknown(f"option of {family}", key, defaults))
        if not equals or key in parameters:
            raise InputError(f"{PREFIX}{text}: give the option {key!r} once, as {key}=value")
        if isinstance(defaults[key], dict):
            parameters[key] = _parameters(pyspiel, value)
        else:
            typed = inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=defaults[key])
            parameters |= typed_options(family, {key: value}, {key: typed})
    return parameters


def _split(text: str) -> list[str]:
    """Options part at commas, but not inside brackets nor inside a list such as `a=1,2,3`."""
    options: list[str] = []
    for piece in filter(str.strip, text.split(",")):
        inside = options and options[-1].count("(") > options[-1].count(")")
        if inside or (options and re.match(r"\s*[-+.\d]", piece) and "=" not in piece):
            options[-1] += f",{piece}"
        else:
            options.append(piece)
    return options


class _Walk:
    def __init__(
        self, game: Any, name: str, infoset_of: Callable[[Any, int], str] = _string
    ) -> None:
        self.game, self.name, self._infoset_of = game, name, infoset_of
        self.rescaled = False
        # The first leaf, and the first whose payoffs have another sum.
        self.leaves: list[tuple[str, tuple[Any, ...]]] = []

    def tree(self, max_nodes: int) -> Tree:
        hopeless = self._typical_estimate() > math.log(10 * max(max_nodes, 1))
        builder = TreeBuilder(
            self.name, min(max_nodes, _NODES_OF_A_GLANCE) if hopeless else max_nodes
        )
        try:
            self._fill(builder, _CHARACTERS_PER_NODE * max(max_nodes, MAX_NODES))
        except TooLargeError:
            if hopeless:
                # Raising the limit would not help a game that is also forgetful, so say that first.
                builder.cut_short().check_recall()
            raise too_many_nodes(self.name, max_nodes) from None
        tree = builder.finish()
        tree.constant_sum = sum(self.leaves[0][1])
        if self.rescaled:
            tree.notes = ("Some probabilities missed 1 by rounding, and were rescaled.",)
        tree.check_recall()
        return tree

    def glance(self) -> None:
        """Raises what is wrong with the game's first nodes."""
        builder = TreeBuilder(self.name, _NODES_OF_A_GLANCE)
        with suppress(TooLargeError):
            self._fill(builder, _CHARACTERS_PER_NODE * MAX_NODES)
        builder.cut_short().check_recall()

    def _typical_estimate(self) -> float:
        """The logarithm of the median of Knuth's (1975) estimates of the count of leaves.

        Each is unbiased, so the chance that their median is ten times too high is below 1e-8.
        """
        rng, estimates = random.Random(0), []
        for _ in range(_PROBES):
            state, estimate = self.game.new_initial_state(), 0.0
            for _ in range(_LONGEST_PROBE):
                if estimate > 100 or not (actions := state.legal_actions()):
                    break
                estimate += math.log(len(actions))
                state.apply_action(rng.choice(actions))
            estimates.append(estimate)
        return statistics.median(estimates)

    def _fill(self, builder: TreeBuilder, characters: int) -> None:
        known: tuple[dict[str, tuple[list[int], tuple[str, ...]]], ...] = ({}, {})
        payoffs: dict[tuple[float, ...], Any] = {}
        distribution = cache(exact_distribution)
        state = self.game.new_initial_state()
        pending: list[tuple[Any, int]] = []
        while True:
            player = state.current_player()
            if player >= 0:
                infoset, actions = self._infoset_of(state, player), state.legal_actions()
                seen = known[player].get(infoset)
                if seen is None or seen[0] != actions:
                    labels = action_labels([state.action_to_string(player, a) for a in actions])
                    if seen is not None:
                        raise InfosetActionsError(
                            f"{self.name}: player {player + 1}'s infoset {infoset!r} has the "
                            f"actions {labels_text(labels)} at [{builder.history()}], and "
                            f"{labels_text(seen[1])} elsewhere"
                        )
                    seen = known[player][infoset] = (actions, labels)
                    if len(infoset) > _LONG_NAME and (characters := characters - len(infoset)) < 0:
                        raise EndlessGameError(
                            f"{self.name}: {endless(state.move_number(), _NAMES_GROW)}"
                        )
                builder.add_decision(player, infoset, seen[1])
                pending += [(state, action) for action in reversed(actions)]
            elif state.is_terminal():
                if (returns := tuple(state.returns())) not in payoffs:
                    payoffs[returns] = self._payoff(returns, builder)
                builder.add_terminal(payoffs[returns])
            else:
                outcomes = state.chance_outcomes()
                try:
                    probabilities, rescaled = distribution(tuple(p for _, p in outcomes))
                except ProbabilityError as error:
                    raise builder.located(error) from None
                self.rescaled |= rescaled
                builder.add_chance(probabilities)
                pending += [(state, action) for action, _ in reversed(outcomes)]
            if not pending:
                return
            parent, action = pending.pop()
            state = parent.child(action)

    def _payoff(self, returns: tuple[float, ...], builder: TreeBuilder) -> Any:
        what = f"a payoff of {self.name}"
        exact = tuple(simple_fraction(checked_number(each, what)) for each in returns)
        if not self.leaves:
            self.leaves.append((f"[{builder.history()}]", exact))
        first = self.leaves[0][1]
        if abs(sum(exact) - sum(first)) > _SUM_ROUNDING * max(map(abs, exact + first)):
            raise unequal_sums(self.name, self.leaves[0], (f"[{builder.history()}]", exact))
        return exact[0].numerator if exact[0].denominator == 1 else exact[0]
