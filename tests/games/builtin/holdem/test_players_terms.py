import pytest

from nashcheck.games import InputError, load_game
from nashcheck.games.builtin.holdem.cards import read_cards
from nashcheck.games.builtin.holdem.hand_classes import classes_of

SPOT = "holdem:board=Ks9d5h2c,pot=200,stack=900,oop=AA,ip=QQ,bets=25%,33%,50%,raises=100%"


@pytest.fixture(scope="module")
def notation():
    return load_game(SPOT).notation


@pytest.mark.parametrize(
    ("combo", "board", "classes"),
    [
        ("AhKh", "Ks9h5h", "top pair, flush draw"),
        ("AsAh", "Ks9d5h", "overpair"),
        ("QsQh", "Ks9d5h", "underpair"),
        ("Ts9s", "Ks9d5h", "second pair"),
        ("4s4h", "Ks9d5h", "weak pair"),
        ("9s9h", "Ks9d5h", "set"),
        ("As9s", "Ks9d9h", "trips"),
        ("Kd5d", "Ks9d5h", "two pair"),
        ("AsKd", "Ks9d9h", "top pair"),
        ("8s7s", "Ks9d6h", "no made hand, open-ended draw"),
        ("As2d", "Ks4d5h", "ace high, gutshot"),
        ("As2d", "3s4d5h", "straight"),
        ("8h7h", "Kh9h6c2d3s", "no made hand"),
        ("KdKh", "Ks9d9h", "full house"),
        ("9s9c", "Ks9d9h", "quads"),
        ("8h7h", "Th9h6h", "straight flush"),
        ("2h2d", "AhQh9h6h5h", "weak pair"),
        ("Kh2d", "AhQh9h6h5h", "flush"),
        ("3s2d", "9s8d7h6c5c", "no made hand"),
        ("AsKd", "9s8d7h6c", "ace high"),
    ],
)
def test_a_combo_is_classed_by_what_it_adds_to_the_board(combo, board, classes):
    assert ", ".join(classes_of(combo, read_cards(board))) == classes


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("b50%", "bet100"),
        ("bet 25% r100% c 3d b50%", "bet50 raise350 call 3d bet450"),
        ("x b33.3%", "check bet66"),
        ("b100", "bet100"),
        ("b25", "bet50"),
        ("bet50", "bet50"),
    ],
)
def test_sizes_in_chips_or_percent(notation, typed, meant):
    assert notation.read_history(typed) == meant.split()


@pytest.mark.parametrize(
    ("typed", "message"),
    [("x b50", "write bet50 or b50%"), ("b75%", r"bet100 \(50%\)"), ("r50%", "unknown move")],
)
def test_a_doubtful_size_is_refused(notation, typed, message):
    with pytest.raises(InputError, match=message):
        notation.read_history(typed)


def test_the_chips_facing_a_raise():
    stakes = load_game(SPOT).hand_display.stakes(["bet50", "call", "3d", "bet75", "raise525"])
    assert stakes[:4] == (900, 450, (775, 325), -225)
    assert stakes.sizes == {"allin": pytest.approx(325 / 1350)}
