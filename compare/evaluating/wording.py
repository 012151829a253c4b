"""The figures and leaks of an evaluation, in plain words."""

from decimal import ROUND_FLOOR, Context

from nashcheck.games.game import Game
from nashcheck.referee.analysis.action_values import Loss
from nashcheck.support.document.digits import bounds_text

_MOVES_NAMED = 2


def leak_text(game: Game, player: int, leak: Loss, against: str = "best response") -> str:
    place = game.notation.place_text(leak.infoset)
    opponent = f"its {against}" if against == "best response" else against
    worths, best = leak.worths, leak.worths[leak.better]
    costs = {move: p * (best - worths[move]) for move, p in leak.mix.items()}
    worst = sorted((move for move in costs if costs[move] > 0), key=lambda move: -costs[move])
    moves = " and ".join(
        f"{_named(move)} {100 * leak.mix[move]:.3g}% of the time "
        f"(worth {amount_text(worths[move])})"
        for move in worst[:_MOVES_NAMED]
    )
    if len(worst) > _MOVES_NAMED:
        moves += ", among other worse moves"
    return (
        f"{place}, in {100 * leak.reach:.3g}% of games, it plays {moves}, "
        f"where {_named(leak.better)} is worth {amount_text(best)}. "
        f"That costs {leak.loss:.3g} a game against {opponent}."
    )


def _named(move: str) -> str:
    """A bare number would run into the figures beside it."""
    return repr(move) if move.isdigit() else move


def guarantee_text(player: int, guarantee: float) -> str:
    bound = bounds_text(guarantee, guarantee)[player]
    secures = ("guarantees at least", "concedes at most")[player]
    return f"Player {player + 1} {secures} {bound} against a best response."


def floor_text(least: float) -> str:
    return f"{float(Context(prec=3, rounding=ROUND_FLOOR).create_decimal(least)):.3g}"


def amount_text(worth: float, digits: int = 3) -> str:
    return f"{round(worth, 10) + 0:.{digits}g}"
