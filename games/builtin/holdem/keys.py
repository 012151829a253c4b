"""The keys of a spot, and their values as they were written."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from nashcheck.support.errors import InputError, located
from nashcheck.support.options import unknown
from nashcheck.support.text import read_text

from .betting import STREETS

PLAYERS = ("oop", "ip")
MAX_FILE_BYTES = 1_000_000
NEEDED = ("board", "pot", "stack")
# Each player, street and kind of bet that has sizes.
SIZE_CASES = (
    *product((0, 1), STREETS, ("bets", "raises", "3bets")),
    *product((0,), STREETS[1:], ("donks",)),
)
RAKE_REFUSAL = (
    "with rake the two payoffs have no constant sum, and nashcheck solves only games where they "
    "have one; set the rake to 0"
)


class WrittenValue(NamedTuple):
    """A key's value, and where it was written."""

    text: str
    place: str


Entries = dict[str, WrittenValue]


def size_keys(player: int, street: str, kind: str) -> tuple[str, ...]:
    """Those that can give a player's sizes of a kind on a street, with the narrowest first."""
    who = PLAYERS[player]
    return f"{who}_{street}_{kind}", f"{who}_{kind}", f"{street}_{kind}", kind


# A tree that is given by its `lines` reads none of these.
_SIZING_KEYS = (
    *("max_raises", "allin_threshold"),
    *dict.fromkeys(key for case in SIZE_CASES for key in size_keys(*case)[::-1]),
)
_KEYS = (*NEEDED, *PLAYERS, "blind", "chip", "conventions", "lines", "accuracy", *_SIZING_KEYS)
_OTHER_KEYS = {
    "oop_range": "oop",
    "ip_range": "ip",
    "starting_pot": "pot",
    "effective_stack": "stack",
    "all_in_threshold": "allin_threshold",
    "raise_cap": "max_raises",
    **{key.removesuffix("s"): key for key in _KEYS if key.endswith("donks")},
}


def entries_of(
    given: Mapping[str, Any],
    source: str,
    folder: Path | None,
    lines: Sequence[str] = (),
    encoding: str | None = None,
) -> Entries:
    """A range's own file is found from `folder`; without one, no file is read."""
    line_of = {line.partition("=")[0].strip(): n for n, line in enumerate(lines, 1)}
    entries = {}
    for word, value in given.items():
        place = f"{source}, line {line_of[word]}" if word in line_of else source
        key = re.sub("[ -]", "_", word.lower())
        if key.startswith("rake"):
            if not re.fullmatch(r"[0.]*%?|false|none", str(value).strip().lower()):
                raise InputError(f"{place}: {word}: {RAKE_REFUSAL}")
            continue
        if (key := _OTHER_KEYS.get(key, key)) not in _KEYS:
            raise InputError(f"{place}: {unknown('key', word, _KEYS)}")
        if key in entries:
            raise InputError(f"{place}: {key} is given twice")
        if isinstance(value, dict):
            value = [f"{hand}:{weight}" for hand, weight in value.items()]
        # An item has a line to itself, so that a comment in it ends there.
        text = ",\n".join(map(str, value)) if isinstance(value, list) else str(value)
        if folder and key in PLAYERS and text.lower().endswith(".txt"):
            with located(f"{place}: {key}"):
                file = folder / Path(text).expanduser()
                place, text = text, read_text(file, MAX_FILE_BYTES, encoding=encoding)
        entries[key] = WrittenValue(text, place)
    return entries


def overridden(entries: Entries, options: Entries) -> Entries:
    """An option counts wherever it applies, even if the file has a narrower key there."""
    if "lines" in entries and (unread := [key for key in options if key in _SIZING_KEYS]):
        raise InputError(
            f"{entries['lines'].place} gives the tree line by line, so the option {unread[0]} "
            "would change nothing; leave it out, or give other `lines`"
        )
    merged = {**entries, **options}
    for case in SIZE_CASES:
        keys = size_keys(*case)
        option = next((options[key] for key in keys if key in options), None)
        if option and option is not next(merged[key] for key in keys if key in merged):
            merged[keys[0]] = option
    return merged
