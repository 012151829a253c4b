"""A policy as JSON, or as the same data in Python."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from nashcheck.support.errors import FormatError, NumberError, PolicyError
from nashcheck.support.files import PathLike
from nashcheck.support.numbers import Number, checked_number
from nashcheck.support.options import unknown
from nashcheck.support.tables.numerals import is_number
from nashcheck.support.text import quoted

from ...game import MAX_NODES
from ...strategy import Strategy
from ..listing import ListedMix, Listing
from .limits import write_policy
from .probability_text import as_written, probability_of

FORMAT = "nashcheck-policy"
VERSION = 1
_MISSING = ("uniform", "default")
_KEYS = ("format", "version", "game", "missing", "players")


def write_json(path: PathLike, strategies: Sequence[Strategy], max_nodes: int = MAX_NODES) -> None:
    write_policy(path, _json_pieces(strategies), strategies, max_nodes)


def _json_pieces(strategies: Sequence[Strategy]) -> Iterator[str]:
    """One infoset a line. Fractions are strings, so that they stay exact."""
    sparse, by_player = any(s.sparse for s in strategies), {s.player: s for s in strategies}
    head = (FORMAT, VERSION, strategies[0].game.name, _MISSING[sparse])
    yield "{\n"
    yield from (f' "{k}": {json.dumps(v)},\n' for k, v in zip(_KEYS, head, strict=False))
    yield ' "players": [\n'
    for player, end in enumerate((",\n", "\n ]\n}\n")):
        if (strategy := by_player.get(player)) is None:
            yield f"  null{end}"
            continue
        yield "  {"
        for number, (name, mix) in enumerate(strategy.departures() if sparse else strategy.mixes()):
            comma = "," if number else ""
            yield f"{comma}\n   {json.dumps(name)}: {json.dumps(mix, default=as_written)}"
        yield f"\n  }}{end}"


def listing_of_json(text: str, name: str) -> Listing:
    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise FormatError(f"{name}: the key {quoted(key)} is given twice")
        return found

    try:
        data = json.loads(text, object_pairs_hook=once_each, parse_int=float)
    except json.JSONDecodeError as error:
        place = f"{name}, line {error.lineno}, column {error.colno}"
        raise FormatError(f"{place}: this is not JSON: {error.msg}") from None
    except RecursionError:
        raise FormatError(f"{name} is nested too deeply to be a policy") from None
    return listing_of_data(data, name)


def listing_of_data(data: Any, name: str) -> Listing:
    listing = Listing(name)
    sparse = False
    if _is_by_column(data):
        data = {row: {a: data[a].get(row) for a in data} for row in next(iter(data.values()))}
    if isinstance(data, Mapping) and ("players" in data or isinstance(data.get("format"), str)):
        sparse = _read_head(data, listing)
        data = data["players"]
    for player, mixes in _by_player(data, name):
        if _is_mix(mixes):
            mixes = {"": mixes}  # the one infoset of a matrix game
        if not isinstance(mixes, Mapping):
            raise FormatError(f"{name}: a player's strategy must map each infoset to its mix")
        if player is not None:
            listing.players.add(player)
        for infoset, mix in mixes.items():
            if _is_pairs(mix):
                listing.by_id |= isinstance(mix[0][0], Real)
            listing.entries.append(_entry(name, player, str(infoset), mix))
    listing.sparse = {0, 1} if sparse else set()
    return listing


def _is_by_column(data: Any) -> bool:
    """Whether it is a frame of OpenSpiel's actions, as pandas writes one: `{id: {infoset: p}}`."""
    if not isinstance(data, Mapping) or [*map(str, data)] != [*map(str, range(len(data)))]:
        return False
    columns = list(data.values())
    if not columns or not all(isinstance(each, Mapping) and _is_mix(each) for each in columns):
        return False
    rows = [[each.get(row) for each in columns] for row in columns[0]]
    # Two mixes of a matrix game with two choices each look the same, and stay what they are.
    return len(rows) > len(columns) and all(
        all(isinstance(p, Real) for p in row) and abs(sum(row) - 1) < 1e-5 for row in rows
    )


def _read_head(data: Mapping[str, Any], listing: Listing) -> bool:
    """Whether missing infosets get the default move."""
    name, missing = listing.name, data.get("missing") or "uniform"
    if data.get("format", FORMAT) != FORMAT or "players" not in data:
        raise FormatError(f'{name} is not a policy, with "format": "{FORMAT}" and "players"')
    if data.get("version", VERSION) not in (VERSION, str(VERSION)):
        raise FormatError(f"{name}: this nashcheck reads only version {VERSION}; upgrade nashcheck")
    if missing not in _MISSING:
        raise FormatError(f"{name}: {unknown('value of missing:', str(missing), _MISSING)}")
    listing.notes += [
        f"{name}: the key {quoted(str(key))} means nothing here: left out."
        for key in data
        if key not in _KEYS
    ]
    if data.get("missing") == "uniform":
        listing.uniform = {0, 1}
    return missing == "default"


def _by_player(data: Any, name: str) -> list[tuple[int | None, Any]]:
    """From `[first, second]`, from `{0: first, 1: second}`, or from the mixes alone."""
    if isinstance(data, list | tuple) and len(data) in (1, 2):
        return [(player, mixes) for player, mixes in enumerate(data) if mixes is not None]
    if not isinstance(data, Mapping):
        raise FormatError(f"{name}: a policy lists two players' strategies, with null for neither")
    if not data or not all(map(_is_strategy, data.values())):
        return [(None, data)]
    for key in data:
        if str(key) not in ("0", "1"):
            raise PolicyError(f"{name}: the players are 0 and 1, not {quoted(str(key))}")
    return [(int(key), mixes) for key, mixes in data.items() if mixes is not None]


def _is_strategy(data: Any) -> bool:
    if not isinstance(data, Mapping):
        return data is None
    return all(isinstance(mix, Mapping | list | tuple | np.ndarray) for mix in data.values())


def _is_mix(data: Any) -> bool:
    values = list(data.values()) if isinstance(data, Mapping) else data
    return (
        isinstance(values, list | tuple | np.ndarray)
        and np.iterable(values)
        and any(isinstance(p, Real) or (isinstance(p, str) and "/" in p) for p in values)
        and all(isinstance(p, Real) or (isinstance(p, str) and is_number(p)) for p in values)
    )


def _is_pairs(mix: Any) -> bool:
    """Actions with their probabilities, as OpenSpiel's `policy_table` and `to_dict` give them."""
    is_list = isinstance(mix, list | tuple) and len(mix) > 0
    return is_list and all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in mix)


def _entry(place: str, player: int | None, infoset: str, mix: Any) -> ListedMix:
    if isinstance(mix, str):
        mix = {mix: 1}
    if isinstance(mix, Mapping):
        labels, given = list(map(str, mix)), list(mix.values())
    elif _is_pairs(mix):
        labels = [f"{action:g}" if isinstance(action, float) else str(action) for action, _ in mix]
        given = [probability for _, probability in mix]
    elif isinstance(mix, list | tuple) or (isinstance(mix, np.ndarray) and mix.ndim == 1):
        labels, given = None, list(mix)
    else:
        raise PolicyError(f"{place}: infoset {infoset!r} must map each action to its probability")
    try:
        return ListedMix(place, player, infoset, labels, list(map(_probability, given)))
    except NumberError as error:
        raise NumberError(f"{place}: at infoset {infoset!r}, {error}") from None


def _probability(given: Any) -> Number:
    if type(given) is float and 0 <= given <= 1:
        return given if 0 < given < 1 else int(given)
    if isinstance(given, str):
        return probability_of(given.strip())
    if isinstance(given, bool):
        raise NumberError(f"a probability is {given}, and must be a number")
    number = checked_number(given, "a probability")
    return int(number) if number in (0, 1) else number
