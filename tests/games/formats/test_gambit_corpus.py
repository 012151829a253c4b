"""Real Gambit files give their proved values, or the refusals that they deserve."""

from fractions import Fraction

import pytest
from known import SHARED, needs_shared, table

from nashcheck import games
from nashcheck.games import load_game
from nashcheck.solvers import solve

ROWS = table("games/expected.tsv")
REFUSALS = {
    "malformed": (games.FormatError, games.InfosetActionsError),
    "players": games.PlayerCountError,
    "not-constant-sum": games.NotConstantSumError,
    "imperfect-recall": games.ImperfectRecallError,
}

pytestmark = needs_shared


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_value_or_refusal(row):
    path = SHARED / "games" / row["file"]
    if row["outcome"] != "value":
        with pytest.raises(REFUSALS[row["outcome"]]):
            load_game(path)
        return
    game = load_game(path)
    solution = solve(game, solver="highs")
    assert solution.lower <= Fraction(row["value"]) <= solution.upper
    assert solution.gap <= 1e-6 * game.payoff_scale
