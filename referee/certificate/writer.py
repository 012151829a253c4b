"""Writes a certificate, with the checker beside it. `docs/formats.md` has the format."""

import hashlib
import json
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from importlib.resources import files
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from nashcheck.games.forms import form_of
from nashcheck.games.game import count_text
from nashcheck.games.strategy import Mix, Profile, Strategy
from nashcheck.support import file_kinds
from nashcheck.support.errors import TooLargeError
from nashcheck.support.files import Output, PathLike, write_text
from nashcheck.support.migrations import RELEASED_CHECKERS
from nashcheck.support.numbers import Number, fraction_text
from nashcheck.support.version import code_version

from .. import measure

FORMAT, VERSION = "nashcheck-certificate", 1
CHECKER = "check_certificate.py"
# Each costs a few hundred bytes while the certificate is made, and again while it is checked.
MAX_PROBABILITIES = 10_000_000
# Floats keep this many more decimals than the gap has, so that rounding hardly widens it.
_SPARE_DECIMALS, _MOST_DECIMALS = 4, 15


def write_certificate(path: PathLike, profile: Profile) -> None:
    """Floats are rounded to fractions, and the bounds are those of the rounded strategies."""
    game = profile[0].game
    form = form_of(game)
    if (count := sum(strategy.size for strategy in profile)) > MAX_PROBABILITIES:
        raise TooLargeError(
            f"these strategies hold {count_text(count)} probabilities, and a certificate's limit "
            f"is {MAX_PROBABILITIES:,}"
        )
    rules = form.certificate_rules()
    share = max(measure(profile).gap / game.payoff_scale, 10.0**-_MOST_DECIMALS)
    parts = 10 ** min(_SPARE_DECIMALS - math.floor(math.log10(share)), _MOST_DECIMALS)
    strategies = [
        {name: _in_fractions(mix, parts) for name, mix in _free_departures(strategy)}
        for strategy in profile
    ]
    first, second = (form.strategy_from_mixes(p, strategies[p], sparse=True) for p in (0, 1))
    bounds = measure((first, second), exact=True)
    assert bounds.fractions is not None
    certificate = {
        "format": FORMAT,
        "version": VERSION,
        "code": code_version(),
        "game": game.name,
        "description": game.rules,
        "lower": bounds.fractions[0],
        "upper": bounds.fractions[1],
        "rules_sha256": hashlib.sha256(json.dumps(rules, sort_keys=True).encode()).hexdigest(),
        "rules": rules,
        "strategies": strategies,
    }
    output, checker = certificate_outputs(path)
    write_text(output, "".join(_lines(certificate, depth=3)) + "\n")
    write_text(checker, _checker().decode())


def certificate_outputs(path: PathLike) -> tuple[Output, Output]:
    """The checker replaces only an unedited checker of ours."""
    beside = Path(path).with_name(CHECKER)
    found = beside.read_bytes() if beside.is_file() else b""
    ours = found == _checker() or hashlib.sha256(found).hexdigest() in RELEASED_CHECKERS
    return Output(path, file_kinds.CERTIFICATE), Output(beside, file_kinds.CHECKER, named=ours)


def _checker() -> bytes:
    return (files(__package__) / CHECKER).read_bytes()


def _free_departures(strategy: Strategy) -> Iterator[tuple[str, Mix]]:
    """The locked mixes are a part of the rules."""
    lock = strategy.game.locks.get(strategy.player)
    return (each for each in strategy.departures() if not (lock and each[0] in lock.mixes))


def _in_fractions(mix: Mix, parts: int) -> dict[str, Number]:
    """The moves that are made, with floats rounded to whole `parts` that add to 1."""
    if any(isinstance(p, float) for p in mix.values()):
        # The running sums are rounded, so that the errors of many moves do not add up.
        sums = list(accumulate(mix.values(), initial=0.0))
        cuts = [Fraction(round(each / sums[-1] * parts), parts) for each in sums]
        mix = {move: high - low for move, (low, high) in zip(mix, pairwise(cuts), strict=True)}
    return {move: p for move, p in mix.items() if p}


def _lines(data: Any, depth: int) -> Iterator[str]:
    """JSON in which each node of the game and each mix has a line to itself."""
    if depth == 0 or not isinstance(data, Mapping | list):
        yield json.dumps(data, default=fraction_text)
        return
    named = isinstance(data, Mapping)
    yield "{" if named else "["
    for position, entry in enumerate(data):
        yield ",\n" if position else "\n"
        yield f"{json.dumps(entry)}: " if named else ""
        yield from _lines(data[entry] if named else entry, depth - 1)
    yield "\n}" if named else "\n]"
