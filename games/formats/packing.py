"""Games and strategies as plain data: JSON values and arrays of numbers, never code."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

import numpy as np
from gmpy2 import mpq
from msgspec import Struct

from nashcheck.support.errors import FormatError
from nashcheck.support.numbers import checked_number, fraction_text
from nashcheck.support.records import DamageError, typed
from nashcheck.support.text import quoted

from ..builtin import load_builtin
from ..builtin.liars_dice.game import LiarsDice
from ..builtin.liars_dice.stored import STORED_HOUSE_RULE
from ..by_form import lacks
from ..forms import FORMS, form_of
from ..game import Game
from ..lock import Lock
from ..locked import with_locks
from ..public.streets.game import StreetGame
from ..public.streets.strategy import Blocks, StreetStrategy
from ..stored_form import Arrays, Packed, StoredForm
from ..strategy import Strategy

_OF_FORMS = {kind: form.stored for kind, form in FORMS.rows.items()}
_BY_NAME, _LOCKED = "builtin", "locked"
# The array that is nearly all of a compact strategy.
CUTS = "cuts"


class _Identity(Struct):
    form: str
    name: Any
    fingerprint: str


class _Description(Struct):
    """Nothing makes a user's own class keep text in `rules` or `notes`."""

    rules: Any
    notes: list[Any]
    constant_sum: Fraction


class _Locked(Struct):
    unlocked: dict[str, Any]
    players: list[Literal[0, 1]]


def _stored_forms() -> dict[type, StoredForm]:
    """Each form's way to be stored, and those of the built-in games that have their own."""
    from ..builtin.holdem.game import Holdem  # whose many modules other games do without
    from ..builtin.holdem.stored import STORED_SPOT

    return {**_OF_FORMS, LiarsDice: STORED_HOUSE_RULE, Holdem: STORED_SPOT}


def pack_game(game: Game) -> Packed:
    """A built-in game is stored by name, and any other whole."""
    header: dict[str, Any] = {"name": game.name, "fingerprint": game.fingerprint}
    if game.builtin:
        return {**header, "form": _BY_NAME}, {}
    if game.unlocked:
        unlocked, arrays = pack_game(game.unlocked)
        for player, lock in game.locks.items():
            arrays |= {f"lock{player}/{name}": each for name, each in pack_strategy(lock).items()}
        return {**header, "form": _LOCKED, "unlocked": unlocked, "players": [*game.locks]}, arrays
    header |= {
        "rules": game.rules,
        "notes": list(game.notes),
        "constant_sum": fraction_text(game.constant_sum),
    }
    # A game's own class comes before its form's.
    for stored in filter(None, map(_stored_forms().get, type(game).__mro__)):
        if packed := stored.write(game):
            data, arrays = packed
            return {**header, "form": stored.name, **data}, arrays
    raise lacks(game, "way to be saved")


def unpack_game(header: Mapping[str, Any], arrays: Arrays) -> Game:
    identity = typed(header, _Identity)
    if identity.form == _BY_NAME:
        game = load_builtin(typed(identity.name, str))
        if not game.builtin:
            raise FormatError(f"the game {game.name} is stored by name, and is not built in")
        return _identified(game, identity)
    if identity.form == _LOCKED:
        return _identified(_locked_game(typed(header, _Locked), arrays), identity)
    stored = {each.name: each for each in _stored_forms().values()}.get(identity.form)
    if stored is None:
        raise DamageError(f"the form {quoted(identity.form)} of its game is unknown")
    game = stored.migrate(_identified(stored.read(header, arrays), identity))
    description = typed(header, _Description)
    game.name, game.rules = str(identity.name), str(description.rules)
    game.notes = tuple(map(str, description.notes))
    game.constant_sum = checked_number(description.constant_sum, "the sum")
    return game


def _locked_game(stored: _Locked, arrays: Arrays) -> Game:
    if stored.unlocked.get("form") == _LOCKED:
        raise DamageError("its game is locked twice")
    game, locks = unpack_game(stored.unlocked, arrays), []
    for player in stored.players:
        folder = f"lock{player}/"
        own = type(arrays)()  # which knows what to say of an array that is missing
        own |= {k.removeprefix(folder): each for k, each in arrays.items() if k.startswith(folder)}
        locks.append(form_of(game).lock_from_arrays(player, _probabilities(player, own), own))
    return with_locks(game, locks)


def _identified(game: Game, identity: _Identity) -> Game:
    if game.fingerprint != identity.fingerprint:
        raise FormatError(f"the game {identity.name} does not fit the stored fingerprint")
    return game


def pack_strategy(strategy: Strategy | Lock) -> Arrays:
    if isinstance(strategy, Strategy) and strategy.compact_arrays:
        return strategy.compact_arrays
    arrays = strategy.index_arrays
    if not strategy.exact:
        return {**arrays, "probabilities": strategy.probabilities}
    text = " ".join(map(fraction_text, strategy.probabilities.flat))
    return {**arrays, "fractions": np.frombuffer(text.encode(), dtype=np.uint8)}


def unpack_strategy(game: Game, player: int, arrays: Arrays) -> Strategy:
    if CUTS in arrays and isinstance(game, StreetGame):
        return StreetStrategy(game, player, Blocks(*(arrays[name] for name in Blocks._fields)))
    return form_of(game).strategy_from_arrays(player, _probabilities(player, arrays), arrays)


def strategy_in(game: Game, strategy: Strategy) -> Strategy:
    """The same mixes in another copy of their game, whose locks overrule them. None is expanded."""
    if strategy.compact_arrays:
        return unpack_strategy(game, strategy.player, strategy.compact_arrays)
    arrays = (strategy.probabilities, strategy.index_arrays)
    return form_of(game).strategy_from_arrays(strategy.player, *arrays)


def _probabilities(player: int, arrays: Arrays) -> np.ndarray:
    if "fractions" in arrays:
        words = arrays["fractions"].tobytes().decode(errors="replace").split()
        values = {word: mpq(typed(word, Fraction)) for word in set(words)}
        return np.array([values[word] for word in words], dtype=object)
    if not np.can_cast(arrays["probabilities"].dtype, np.float64):
        raise DamageError(f"player {player + 1}'s probabilities are not real numbers")
    return arrays["probabilities"].astype(np.float64, copy=False)
