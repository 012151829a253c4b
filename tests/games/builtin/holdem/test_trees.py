"""Donks, caps, thresholds, decimals and locks, as a spot's keys give them."""

from fractions import Fraction

import pytest

from nashcheck.games import InputError, load_game
from nashcheck.solvers import load_solution, solve

RIVER = "holdem:board=Ks9d5h2c7d,oop=AA,33,ip=QQ"
TURN = "holdem:board=Ks9d5h2c,oop=AsAh,ip=QsQh,pot=100,stack=1000,bets=50%,raises=3x"
LOCKED = """
board = "Ks9d5h2c7d"
pot = 100
stack = 100
oop = "AA,33"
ip = "QQ"
bets = "allin"

[[locks]]
"""


def moves(name, after=""):
    return " ".join(load_game(name).graph.labels_after(after.split()))


@pytest.mark.parametrize(
    ("keys", "after", "expected"),
    [
        ("donks=25%", "check bet50 call 7d", "check bet50"),
        ("river_donks=none", "check bet50 call 7d", "check"),
        ("donks=none", "check bet50 call 7d check", "check bet100"),
        ("donks=none", "bet50 call 7d", "check bet100"),
        ("donks=none", "check check 7d", "check bet50"),
        ("donks=none", "bet50 raise150 call 7d", "check"),
        ("donks=none", "check bet50 raise150 call 7d", "check bet200"),
        ("max_raises=0", "bet50", "fold call"),
        ("max_raises=1", "check bet50", "fold call raise150"),
        ("max_raises=1", "bet50 raise150", "fold call"),
        ("max_raises=1", "bet50 raise150 call 7d bet200", "fold call raise600"),
        ("ip_3bets=none", "check bet50 raise150", "fold call"),
        ("ip_3bets=none", "bet50 raise150 raise450", "fold call allin"),
        ("allin_threshold=45%", "bet50 raise150", "fold call allin"),
        ("allin_threshold=0.46", "bet50 raise150", "fold call raise450"),
        ("allin_threshold=35%", "bet50 raise150 call 7d", "check allin"),
        ("ip_bets=allin<=999%", "check", "check"),
        ("ip_bets=allin<=1000%", "check", "check allin"),
        ("conventions=piosolver", "bet50 raise150", "fold call raise350"),
        ("lines=check bet7 allin, bet9", "", "check bet9"),
        ("lines=check bet7 allin, bet9", "check bet7", "fold call allin"),
    ],
)
def test_a_key_shapes_the_tree(keys, after, expected):
    assert moves(f"{TURN},{keys}", after) == expected


def test_a_pot_with_decimals_is_the_same_game_in_hundredths(tmp_path):
    small, large = (f"{RIVER},pot={p},stack={s},bets=33%" for p, s in ((5.5, 97.5), (550, 9750)))
    assert moves(small) == "check bet1.82"
    assert load_game(small).notation.read_history("x b1.82") == ["check", "bet1.82"]
    solve(small, exact=True).save(tmp_path / "a.solution")
    assert load_solution(tmp_path / "a.solution").exact == solve(large, exact=True).exact / 100
    assert moves(f"{RIVER},pot=6,stack=97,bets=33%,chip=0.5") == "check bet2"
    assert moves(f"{RIVER},pot=5,stack=97,bets=33%,chip=0.5") == "check bet1.5"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("rake=5%", "no constant sum"),
        ("rake_cap=3", "no constant sum"),
        ("allin_threshold=1.5", "write 67% or 0.67"),
        ("max_raises=-1", "no whole number"),
        ("flop_donks=50%", "unknown key"),
        ("lines=check bet2000", "'bet2000' cannot be played"),
    ],
)
def test_a_key_is_refused_with_its_reason(keys, message):
    with pytest.raises(InputError, match=message):
        load_game(f"{TURN},{keys}")


def spot(folder, text):
    (folder / "spot.toml").write_text(text)
    return load_game(f"holdem:{folder / 'spot.toml'}")


def test_a_spot_locks_a_range_and_is_saved_with_it(tmp_path):
    game = spot(tmp_path, LOCKED + 'range = "33, !3d3c"\nmix = "allin"')
    solve(game, exact=True).save(tmp_path / "a.solution")
    (tmp_path / "spot.toml").unlink()
    assert load_solution(tmp_path / "a.solution").exact == Fraction(25, 3)


def test_a_star_locks_every_card_that_a_hand_allows(tmp_path):
    lock = 'line = "x x * a"\nrange = "QsQh"\nmix = { fold = "25%", c = 0.75 }'
    game = spot(tmp_path, LOCKED.replace("2c7d", "2c") + lock)
    assert game.locks[1].count == 46
    assert game.locks[1].mixes["QsQh|check check 7d allin"] == {"fold": 0.25, "call": 0.75}


def test_a_locked_bet_is_sized_as_in_a_line(tmp_path):
    sized = LOCKED.replace('"allin"', '"25%, 50%"').replace("= 100", "= 200")
    for word, move in {"b50%": "bet100", "bet50": "bet50", "b100": "bet100"}.items():
        assert spot(tmp_path, f'{sized}mix = "{word}"').locks[0].mixes["AsAh|"][move] == 1
    for word, message in {"b50": "50 chips or 50%", "bet10": "unknown move"}.items():
        with pytest.raises(InputError, match=message):
            spot(tmp_path, f'{sized}mix = "{word}"')


@pytest.mark.parametrize("option", ["bets=75%", "ip_river_raises=3x", "max_raises=0"])
def test_an_option_that_a_listed_tree_would_ignore_is_refused(option, tmp_path):
    spot(tmp_path, LOCKED.replace("[[locks]]", 'lines = "bet25"'))
    with pytest.raises(InputError, match="line 9 gives the tree line by line"):
        load_game(f"holdem:{tmp_path / 'spot.toml'},{option}")


@pytest.mark.parametrize(
    ("lock", "message"),
    [
        ('range = "QQ"\nmix = "allin"', "lock 1: player 1 moves there, and has no 'QQ'"),
        ('range = "33:0.5"\nmix = "allin"', "no weights"),
        ('line = "x x"\nmix = "check"', "nobody moves"),
        ('line = "x *"\nmix = "check"', "no card is due"),
        ("mix = { allin = 0.5 }", "adds to 0.5"),
        ("mix = { allin = 50, check = 50 }", "percentage or a multiple"),
        ('mix = "fold"', "unknown move"),
        ('range = "33"', "needs a mix"),
        ('mix = "check"\n[[locks]]\nrange = "33"\nmix = "allin"', "lock 2: an earlier lock"),
    ],
)
def test_a_bad_lock_is_refused_by_its_number(lock, message, tmp_path):
    with pytest.raises(InputError, match=message):
        spot(tmp_path, LOCKED + lock)
