import re
import runpy
from pathlib import Path

import pytest

from nashcheck.compare import compare

PAGE = Path(__file__).parents[2] / "docs" / "your-solver.md"
EXAMPLE = re.search(r'title="mine.py"\n(.*?)```', PAGE.read_text(encoding="utf-8"), re.S)[1]


def claiming(value):
    """The manual's solver, with a claim of its answers' value."""
    return EXAMPLE.replace("iterations=t)", f"iterations=t, claimed={value})")


def test_from_a_file_it_is_one_of_the_two_that_agree(cli, tmp_path):
    (tmp_path / "mine.py").write_text(claiming("x @ form.A @ y"))
    mine = f"{tmp_path / 'mine.py'}:solve,gamma=3,label=mine.py"
    outcome = cli("compare", "kuhn", "-s", mine, "-s", "highs", "--gap", "1e-2", "--json")
    [game] = outcome.json["games"]
    run = game["runs"][0]
    assert (outcome.code, game["verdict"], run["status"]) == (0, "agree", "solved")
    assert run["lower"] <= -1 / 18 <= run["upper"]
    assert run["claimed"] == pytest.approx(run["value"])


def test_as_a_callable_its_claims_count_like_any_others(tmp_path):
    (tmp_path / "mine.py").write_text(claiming("x @ form.A @ y + 1"))
    mine = runpy.run_path(tmp_path / "mine.py")["solve"]
    comparison = compare(["kuhn"], solvers=[mine], gap=1e-2)
    assert comparison.verdict == "disagree"
    assert [claim.claim for claim in comparison.games[0].runs[0].failed_claims] == ["value"]
