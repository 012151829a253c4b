"""Ordinary spellings of files and names that were once misread or refused."""

import pytest

from nashcheck.games import InputError, load_game
from nashcheck.games.policy import load_policy

COIN = """
from nashcheck.games import Terminal

class Coin:
    start = 0
    def __init__(self, prize=1):
        self.prize = prize
    def node(self, state):
        return Terminal(self.prize)
"""


@pytest.mark.parametrize("units", [",-,-", ",(EUR),(EUR)", ",%,%"])
def test_a_row_of_units_is_not_a_matrixs_labels(tmp_path, units):
    (tmp_path / "m.csv").write_text(f"move,Left,Right\n{units}\nUp,1,-2\nDown,-3,4\n")
    game = load_game(tmp_path / "m.csv")
    assert list(game.infosets[1].actions) == [("Left", "Right")]
    assert game.payoff_range == (-3, 4)


def test_a_policy_with_units_and_numbers_in_scientific_format(tmp_path):
    rows = "-,,,-\n1E+00,J|bet,fold,7.5E-01\n1E+00,J|bet,call,2.5E-01\n0E+00,K|,bet,1E+00\n"
    (tmp_path / "p.csv").write_text(f"player,infoset,action,probability\n{rows}")
    first, second = load_policy(load_game("kuhn"), tmp_path / "p.csv").strategies
    assert first.mix("K|") == {"check": 0, "bet": 1}
    assert second.mix("J|bet") == {"fold": 0.75, "call": 0.25}


@pytest.mark.parametrize("ending", [",prize=7", ":prize=7", ":Coin,prize=7"])
def test_a_files_only_game_takes_options_unnamed(tmp_path, ending):
    (tmp_path / "coin.py").write_text(COIN)
    assert load_game(f"{tmp_path / 'coin.py'}{ending}").payoff_range == (7, 7)
    with pytest.raises(InputError, match=r"option of \S*coin.py(:Coin)? 'price'"):
        load_game(f"{tmp_path / 'coin.py'}{ending.replace('prize', 'price')}")
