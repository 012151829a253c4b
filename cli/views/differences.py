"""How the strategies that were shown differ from those of another solution."""

from typing import Any

from nashcheck.compare.showing.differences import Difference
from nashcheck.compare.showing.move_table import VISIBLE, percent
from nashcheck.solvers import Solution

from ..output import print_table, say
from .runs import figures_text

_MOST_ROWS = 15


def print_differences(earlier: Solution, found: list[Difference], places: int) -> None:
    say()
    say(f"Changes from {earlier.game.name}, the largest first", "bold")
    say(f"That has {figures_text(earlier)}")
    if not found:
        say("The mixes above are the same there.")
        return
    valued = any(each.value for each in found)
    rows = [
        (f"{each.player + 1}", each.at, _moves_text(each), _value_text(each, places))
        for each in found[:_MOST_ROWS]
    ]
    columns = slice(4 if valued else 3)
    print_table(("player", "at", "moves", "value")[columns], (row[columns] for row in rows))
    if len(found) > _MOST_ROWS:
        say(f"{len(found) - _MOST_ROWS:,} more have changed. --hand and --after pick some.", "dim")


def differences_json(earlier: Solution, found: list[Difference]) -> dict[str, Any]:
    changes = [each._asdict() for each in found]
    return {"game": earlier.game.name, "value": earlier.value, "changes": changes}


def _moves_text(difference: Difference) -> str:
    changed = [
        f"{move} {percent(before)}% to {percent(now)}%"
        for move, (before, now) in difference.moves.items()
        if abs(now - before) >= VISIBLE
    ]
    return ", ".join(changed) or "about the same"


def _value_text(difference: Difference, places: int) -> str:
    return " to ".join(f"{value:z.{places}f}" for value in difference.value or ())
