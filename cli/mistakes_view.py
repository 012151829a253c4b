"""The record of `compare --mistakes` as the terminal shows it."""

from collections.abc import Mapping
from typing import Any

from .output import print_table, say

_OPPONENTS = {"best_response": "best response", "errs_once": "errs once", "random": "random"}


def print_mistakes(record: Mapping[str, Any]) -> None:
    solvers = record["solvers"]
    if not solvers:
        return
    seats = [(each["solver"], p, each["seats"][p]) for p in (0, 1) for each in solvers]
    say()
    say("What each strategy earns for its own player, against three opponents:")
    print_table(
        ["player", "solver", *_OPPONENTS.values(), "dominated moves"],
        (
            [
                str(player + 1),
                solver,
                *(_payoff(seat[key]) for key in _OPPONENTS),
                "-" if seat["dominated_moves"] is None else f"{seat['dominated_moves']:,}",
            ]
            for solver, player, seat in seats
        ),
        right=range(2, 6),
    )
    for solver, player, seat in seats:
        if seat["reason"]:
            say(f"{solver}, player {player + 1}: {seat['reason']}", "dim")
    names = [each["solver"] for each in solvers]
    say()
    say("Cross-play: the row's payoff as player 1, against the column as player 2:")
    print_table(
        ["", *names],
        ([name, *map(_payoff, row)] for name, row in zip(names, record["cross_play"], strict=True)),
        right=range(1, len(names) + 1),
    )
    say()


def _payoff(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:z.6f}" if abs(number) < 1e6 else f"{number:.6e}"
