"""The referee shares no payoffs with the solvers, so it catches a fault in theirs."""

import pytest

from nashcheck.games import load_game
from nashcheck.games.public.payoffs import TerminalPayoffs
from nashcheck.games.referee import measure
from nashcheck.solvers import solve


@pytest.mark.parametrize("solver", ["highs", "cfr", "grow:lp=none"])
@pytest.mark.parametrize("name", ["kuhn", "liars-dice:1v1,sides=3"])
def test_a_factor_of_two_in_the_compiled_tables_is_caught(monkeypatch, name, solver):
    sound = solve(name, "highs")
    tables = TerminalPayoffs.tables
    monkeypatch.setattr(
        TerminalPayoffs, "tables", lambda self, exact=False: 2 * tables(self, exact)
    )

    found = solve(load_game(name), solver, gap=1e-3)

    assert found.run.failed_claims
    bounds = measure(found.profile)
    assert bounds.lower <= sound.value + 1e-9
    assert sound.value - 1e-9 <= bounds.upper
