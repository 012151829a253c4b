import pytest

from nashcheck.games import InputError, load_game
from nashcheck.games.builtin.liars_dice.notation import read_bids


@pytest.mark.parametrize(
    "text",
    ["2x5", "2 5s", "2 5", "2 X 5", "two fives", "2 5's", "2*5", "2\u00d75", "25", "2 ⚄", " 2x5! "],
)
def test_one_bid_in_many_spellings(text):
    assert read_bids(text) == ["2x5"]


def test_histories_and_calls():
    assert read_bids("a six, two sixes > 10x2 LIAR") == ["1x6", "2x6", "10x2", "call"]
    assert read_bids("1x2 1x5") == read_bids("12, 15") == read_bids("1 2 1 5") == ["1x2", "1x5"]
    assert read_bids("") == []


@pytest.mark.parametrize("text", ["2", "x5", "2x", "255", "liars", "2x5 and", "²x5", "9" * 5000])
def test_what_is_no_bid(text):
    with pytest.raises(InputError):
        read_bids(text)


@pytest.mark.parametrize("text", ["3,5", "5,3", "3 5", "53", "3 and 5", "⚄⚂"])
def test_a_hand_in_many_spellings(text):
    game = load_game("liars-dice:2v1")
    assert game.dealt[0][game.notation.find_hand(0, text)] == (3, 5)
    assert game.notation.find_hand(1, text) is None


def test_a_stair_keeps_its_order():
    game = load_game("liars-dice:2v1,sides=3,rule=stairs")
    assert game.notation.find_hand(0, "1 2") != game.notation.find_hand(0, "2 1")


def test_a_typed_move_is_never_taken_for_another():
    read_move = load_game("rps").notation.read_move
    assert [read_move(text, ["r", "R"]) for text in "rR"] == ["r", "R"]
    assert read_move("be", ["check", "bet100"]) == "bet100"
    with pytest.raises(InputError, match="unknown move 'bet10'"):
        read_move("bet10", ["check", "bet100"])


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("2x3 1x5", "after 2x3: 1x5 does not raise the bid. Bids rise in this order"),
        ("an ace", "at the start: 1x1 may not open a round"),
        ("1x2 7x2", "after 1x2: 7x2 cannot be bid here"),
        ("liar", "no bid to call yet"),
        ("1x2 liar 2x2", "2x2 comes after the call"),
    ],
)
def test_bids_that_break_the_rules_are_told_which(typed, message):
    with pytest.raises(InputError, match=message):
        load_game("liars-dice:2v1,rule=perudo").notation.read_history(typed)


@pytest.mark.parametrize("rule", ["Perudo", "dudo", "bluff"])
def test_a_game_that_is_named_by_its_rule(rule):
    with pytest.raises(InputError, match="is a rule of Liar's Dice") as refusal:
        load_game(rule)
    assert f"rule={rule.lower()}" in load_game(str(refusal.value).split()[-1]).name
