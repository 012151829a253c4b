"""Any two-player OpenSpiel game that has information states: as a `Tree`, or else as our twin."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from nashcheck.support.document.text import counted
from nashcheck.support.errors import (
    ImperfectRecallError,
    InputError,
    PlayerCountError,
    TooLargeError,
)
from nashcheck.support.limits import CrashError, isolated
from nashcheck.support.per_object import PerObject

from ...game import MAX_NODES, Game
from ...tree.tree import Tree
from .names import FROM_OPENSPIEL, PREFIX, game_named, read_parameters, without_our_option
from .tensors import Tensors, has_tensors
from .twins import Twin, twin_of
from .walk import Walk, information_string


def is_openspiel_game(source: Any) -> bool:
    return hasattr(source, "new_initial_state") and hasattr(source, "get_type")


def load_openspiel(text: str, max_nodes: int = MAX_NODES) -> Game:
    """`liars_dice,numdice=2`, or OpenSpiel's own `liars_dice(numdice=2)`."""
    import pyspiel

    name, (theirs, infosets) = PREFIX + text, without_our_option(text)
    parameters = read_parameters(pyspiel, theirs)
    family = parameters.pop("name")

    def read() -> Tree:
        try:
            game = pyspiel.load_game(family, parameters)
        except FROM_OPENSPIEL as error:
            raise _refusal(name, error) from None
        return _tree(pyspiel, game, max_nodes, name, by_tensor=infosets == "tensor")

    twin = twin_of(family, parameters)
    if twin and twin.only_by_tensor and infosets == "string":
        twin = None
    return _listed_or_twin(partial(_guarded, read, name), twin, name, max_nodes)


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

    return game_named(pyspiel, game.openspiel)


def native_twin(game: Game) -> Any:
    """OpenSpiel's game that a built-in one can stand in for, or None."""
    if not game.openspiel_twin:
        return None
    import pyspiel

    native = game_named(pyspiel, without_our_option(game.openspiel_twin)[0])
    return native if twin_of(native.get_type().short_name, native.get_parameters()) else None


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
        tree = Walk(sequential, name, tensors.name if by_tensor else information_string).tree(
            max_nodes
        )
    except ImperfectRecallError as error:
        if by_tensor or not has_tensors(game) or not _recalls(sequential, name, tensors.name):
            raise
        advice = f"The game's tensors make other infosets: use {name},infosets=tensor"
        raise ImperfectRecallError(f"{error} {advice}") from None
    except InputError:
        raise
    except FROM_OPENSPIEL as error:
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


def _recalls(game: Any, name: str, infoset_of: Callable[[Any, int], str]) -> bool:
    """Whether a glance finds no fault with these infosets."""
    try:
        Walk(game, name, infoset_of).glance()
    except (InputError, *FROM_OPENSPIEL):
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
    again = game_named(pyspiel, str(game))
    if str(again) != str(game):
        return None
    try:
        # A matrix game that was made by hand may bear the name of a registered one.
        if given and game.max_game_length() <= 2:
            twin = Walk(again, tree.name).tree(len(tree.kind))
            return str(game) if twin.fingerprint == tree.fingerprint else None
    except (RuntimeError, InputError):
        return None
    return str(game)
