"""Ordinary files and names that were once misread or refused."""

from pathlib import Path

import pytest

from nashcheck.compare import verify
from nashcheck.games import InputError, LiarsDice, load_game
from nashcheck.games.policy import load_policy
from nashcheck.solvers import load_solution, solve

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


class TopFaceCountsTwice(LiarsDice):
    def worth(self, hand, face):
        return hand.count(face) * (2 if face == self.sides else 1)

    def bids(self):
        return super().bids()[1:]


class NoOpeningChoice(LiarsDice):
    def public_node(self, state):
        return super().public_node((1, 0, False) if state == self.root else state)


def test_a_stored_house_rule_is_still_liars_dice(tmp_path):
    game = TopFaceCountsTwice((2, 1), sides=3)
    solve(game, "glop").save(tmp_path / "saved")
    stored = load_solution(tmp_path / "saved")
    assert (stored.game.name, stored.game.dice) == (game.name, (2, 1))
    assert stored.game.worth((3, 3), 3) == 4
    assert list(stored.policy(0, "3,1|"))[:2] == ["1x2", "1x3"]
    assert verify(tmp_path / "saved").verdict == "holds"


def test_a_rule_that_changes_the_moves_is_stored_state_by_state(tmp_path):
    solve(game := NoOpeningChoice(sides=2), "glop").save(tmp_path / "saved")
    stored = load_solution(tmp_path / "saved").game
    assert not isinstance(stored, LiarsDice)
    assert stored.fingerprint == game.fingerprint


def test_a_house_rule_of_version_1_still_reads():
    stored = load_solution(Path(__file__).parents[1] / "samples" / "dice-rule-v1.solution")
    assert stored.game.fingerprint == TopFaceCountsTwice(sides=3).fingerprint
    assert verify(stored).verdict == "holds"
