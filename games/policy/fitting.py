"""Holds a listing against a game, and makes strategies of it."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from nashcheck.support.errors import PolicyError, TooLargeError
from nashcheck.support.names import Names
from nashcheck.support.numbers import Number, simple_fraction

from ..forms import form_of
from ..game import SEQUENCES_PER_NODE, Game, count_text
from ..notation import InfosetFinder
from ..strategy import SUM_TOLERANCE, Mix, Strategy
from .listing import ListedMix, Listing
from .precision import SINGLE_TOLERANCE, tolerance_of

# Single-precision floats, and figures printed to 6 places or more, may miss 1 by this much.
_FLOAT_ROUNDING = 1e-6
# Figures with 2 to 5 places may miss 1 by their own rounding, but never by more than this.
_MOST_ROUNDING = 0.02


@dataclass(frozen=True)
class Policy:
    """The strategies of one player or both."""

    strategies: tuple[Strategy, ...]
    # For each strategy, how many infosets were left out, and whether they get the default move.
    missing: tuple[int, ...]
    sparse: tuple[bool, ...]
    notes: tuple[str, ...] = ()
    # For each strategy, the mixes that were named, if we filled in others unasked.
    named: tuple[dict[str, Mix] | None, ...] = ()


@dataclass(slots=True)
class _Mix:
    place: str
    actions: tuple[str, ...]
    probabilities: dict[int, Number]


class NamedMixes(NamedTuple):
    """What a policy says, with nothing filled in."""

    # For each player who is given a strategy: each infoset named, and its mix by label.
    mixes: dict[int, dict[str, Mix]]
    sparse: set[int]
    notes: tuple[str, ...]


def named_mixes(game: Game, listing: Listing) -> NamedMixes:
    mixes = _gathered(game, listing)
    named = listing.players | {p for p in (0, 1) if mixes[p]}
    # A player who never moves has only one strategy, which a table has no row for.
    players = sorted(named | {p for p in (0, 1) if not game.size.infosets[p]})
    if not named and any(game.size.infosets):
        raise PolicyError(f"{listing.name} gives no player a strategy")
    if listing.sparse and not game.has_default_moves:
        raise PolicyError(f"{listing.name} asks for default moves, and {game.name} has none")
    notes = list(listing.notes)
    for player in players:
        rescaled = [name for name, mix in mixes[player].items() if _rescale(name, mix)]
        if rescaled:
            notes.append(
                f"Player {player + 1}'s probabilities miss 1 by rounding at {len(rescaled):,} of "
                f"the infosets, such as {rescaled[0]!r}: rescaled."
            )
    by_label = {player: _by_label(mixes[player]) for player in players}
    return NamedMixes(by_label, listing.sparse, tuple(notes))


def fit(game: Game, listing: Listing, max_nodes: int) -> Policy:
    mixes, sparse, notes = named_mixes(game.flattened_from or game, listing)
    if game.flattened_from:
        mixes = {p: _flattened(game, p, own, p in sparse) for p, own in mixes.items()}
    for player in mixes.keys() - sparse:
        sequences = form_of(game).uniform_size(player)
        if game.has_default_moves and sequences > SEQUENCES_PER_NODE * max_nodes:
            raise TooLargeError(
                f"uniform play at the infosets that {listing.name} leaves out takes "
                f"{count_text(sequences)} sequences, and the limit is "
                f"{SEQUENCES_PER_NODE * max_nodes:,} (--max-nodes). Ask for the default move "
                'there: "missing": "default" in JSON, or the row "0,*,default,1" in CSV.'
            )
    form, asked = form_of(game), sparse | listing.uniform
    for player in mixes.keys() & game.locks.keys():
        for infoset, mix in game.locks[player].mixes.items():  # A locked mix is never missing.
            mixes[player][infoset] = dict(mix)
    missing = {player: form.infosets_left_out(player, own) for player, own in mixes.items()}
    return Policy(
        tuple(form.strategy_from_mixes(p, own, p in sparse) for p, own in mixes.items()),
        tuple(missing.values()),
        tuple(player in sparse for player in mixes),
        notes,
        tuple(own if missing[p] and p not in asked else None for p, own in mixes.items()),
    )


def _flattened(tree: Any, player: int, mixes: dict[str, Mix], sparse: bool) -> dict[str, Any]:
    """The mixes of the game that a tree was made from, by the infosets of the tree."""
    form = form_of(tree.flattened_from)
    if sparse:
        return mixes_in(tree, form.strategy_from_mixes(player, mixes, sparse))
    return dict(form.mixes_to_lock(tree, player, mixes))


def mixes_in(tree: Any, strategy: Strategy) -> dict[str, Mix]:
    """Those of a strategy of the game that the tree was made from."""
    return {name: strategy.mix(name) for name in tree.infosets[strategy.player].names}


def _gathered(game: Game, listing: Listing) -> tuple[dict[str, _Mix], dict[str, _Mix]]:
    finders = [cache(game.notation.infoset_finder(player)) for player in (0, 1)]
    names_of, owner = cache(Names), game.notation.owner_finder()
    mixes: tuple[dict[str, _Mix], dict[str, _Mix]] = ({}, {})
    for entry in listing.entries:
        try:
            player, text = _whose(entry, finders, owner)
            name, actions = finders[player](text)
            mix = mixes[player].setdefault(name, _Mix(entry.place, actions, {}))
            moves: Sequence[int] = range(len(actions))
            if entry.labels is not None:
                moves = [names_of(actions).position(label, "action") for label in entry.labels]
            elif len(entry.probabilities) != len(actions):
                raise PolicyError(f"infoset {name!r} needs a probability for each of {actions}")
            for move, probability in zip(moves, entry.probabilities, strict=True):
                if move in mix.probabilities:
                    raise PolicyError(f"{actions[move]!r} at infoset {name!r} is given twice")
                if probability < 0:
                    raise PolicyError(f"the probability {float(probability):g} is negative")
                mix.probabilities[move] = probability
        except PolicyError as error:
            raise PolicyError(f"{entry.place}: {error}") from None
    return mixes


def _whose(
    entry: ListedMix, finders: Sequence[InfosetFinder], owner: Callable[[str], int | None]
) -> tuple[int, str]:
    """The entry's player, and its infoset as written."""
    # To try the other player's infosets is slow, as each failure looks for a name to suggest.
    with suppress(PolicyError):
        if entry.player is None and entry.infoset and (known := owner(entry.infoset)) is not None:
            return known, entry.infoset

    def has(player: int, text: str) -> bool:
        try:
            finders[player](text)
        except PolicyError:
            return False
        return True

    candidates = (0, 1) if entry.player is None else (entry.player,)
    text = entry.infoset
    if entry.carried and not any(has(player, text) for player in candidates):
        text = entry.carried
    if not text and not (has(0, text) or has(1, text)):
        raise PolicyError("no infoset is named")
    if entry.player is not None:
        if not has(entry.player, text) and has(1 - entry.player, text):
            raise PolicyError(
                f"the infoset {text!r} belongs to the {('second', 'first')[entry.player]} player, "
                f"who is number {1 - entry.player} in a policy"
            )
        return entry.player, text
    owners = [player for player in candidates if has(player, text)]
    if len(owners) == 2:
        raise PolicyError(f"both players have an infoset {text!r}; say whose it is, 0 or 1")
    return (owners or [0])[0], text


def _rescale(name: str, mix: _Mix) -> bool:
    """Make a mix add to 1 if it misses by no more than its digits explain. True if it did."""
    numbers = list(mix.probabilities.values())
    exact = float not in map(type, numbers)
    total: Any = sum(numbers) if exact else math.fsum(numbers)
    miss = abs(total - 1)
    if miss <= (0 if exact else SUM_TOLERANCE / 2):
        return False
    places = next((n for n in range(2, 7) if all(round(p, n) == p for p in numbers)), 7)
    explained = min(sum(p > 0 for p in numbers) * 0.5 / 10**places, _MOST_ROUNDING)
    if places == 7 and not exact:
        tolerance = tolerance_of(np.array(numbers, float))
        if tolerance > SINGLE_TOLERANCE:  # They are in half precision.
            explained = min(tolerance, _MOST_ROUNDING)
    # Halves are rounded up, so a sum above 1 may miss by all of that.
    if miss >= max(explained * (1 + math.copysign(1e-9, total - 1)), _FLOAT_ROUNDING):
        percent = ". Write a percentage as 25%" if abs(total - 100) < 2 else ""
        raise PolicyError(
            f"{mix.place}: the probabilities at infoset {name!r} add to {float(total):.12g}, "
            f"not to 1{percent}"
        )
    decimals = places < 7 or exact
    shares = {m: simple_fraction(p) if decimals else p for m, p in mix.probabilities.items()}
    total = sum(shares.values())
    mix.probabilities = {move: share / total for move, share in shares.items()}
    return True


def _by_label(mixes: dict[str, _Mix]) -> dict[str, dict[str, Number]]:
    """In fractions if every float stands for a simple one, such as 0.1, and each mix adds to 1."""
    simple: dict[Number, Fraction] = {}

    def is_exact(mix: _Mix) -> bool:
        for p in mix.probabilities.values():
            if p not in simple:
                simple[p] = simple_fraction(p)
        return sum(simple[p] for p in mix.probabilities.values()) == 1

    exact = all(map(is_exact, mixes.values()))
    return {
        name: {
            mix.actions[m]: simple[p] if exact else float(p) for m, p in mix.probabilities.items()
        }
        for name, mix in mixes.items()
    }
