"""What `compare --mistakes` measured, as tables."""

from collections.abc import Mapping
from typing import Any

from .document import Block, Bullets, Cell, Entry, Table

_OPPONENTS = {"best_response": "best response", "errs_once": "errs once", "random": "random"}


def mistakes_blocks(record: Mapping[str, Any]) -> list[Block]:
    names = [str(entry["solver"]) for entry in record["solvers"]]
    rows: list[list[Entry]] = []
    reasons = []
    for name, entry in zip(names, record["solvers"], strict=True):
        for player, seat in enumerate(entry["seats"], 1):
            count = seat["dominated_moves"]
            payoffs = [_payoff(seat[key]) for key in _OPPONENTS]
            rows.append([name, player, *payoffs, None if count is None else int(count)])
            if seat["reason"]:
                reasons.append(f"{name}: {seat['reason']}")
    if not rows:
        return []
    cross: list[list[Entry]] = [
        [name, *(_payoff(payoff) for payoff, _ in zip(row, names, strict=True))]
        for name, row in zip(names, record["cross_play"], strict=True)
    ]
    return [
        Table(
            ["solver", "player", *_OPPONENTS.values(), "dominated moves"],
            rows,
            "Against mistakes: each strategy's own payoff against three opponents.",
        ),
        *([Bullets(list(dict.fromkeys(reasons)))] if reasons else []),
        Table(
            ["player 1", *names],
            cross,
            "Cross-play: the first player's payoff, with a column's strategy as player 2.",
        ),
    ]


def _payoff(payoff: float | None) -> Cell | None:
    return None if payoff is None else Cell(f"{round(payoff, 12) + 0.0:.5g}", float(payoff))
