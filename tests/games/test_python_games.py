"""Users' definitions: how they are found, and how their faults are reported."""

from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest

from nashcheck import games
from nashcheck.games import Chance, Decision, LiarsDice, Terminal, load_game
from nashcheck.games.builtin.kuhn import Kuhn
from nashcheck.games.builtin.leduc import load as load_leduc
from nashcheck.games.catalog import file_of
from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.nodes import Ending, Hands, PublicChance, PublicDecision, Reveal
from nashcheck.games.tree import endless
from nashcheck.games.tree.walk import walk
from nashcheck.solvers import load_solution, solve

SOURCE = """
from nashcheck.games import Decision, Terminal

class Pennies:
    start = ()
    def __init__(self, stake=1):
        self.stake = stake
    def node(self, state):
        if len(state) == 2:
            return Terminal(self.stake * (state[0] == state[1]))
        return Decision(len(state), "", {side: (*state, side) for side in "HT"})

instance = Pennies(4)
def factory(stake=6):
    return Pennies(stake)
matrix = [[8, 0], [0, 8]]
def broken():
    return {}["key"]
"""


class Defined:
    def __init__(self, node, start=0):
        self.node, self.start = node, start


def after_one_move(node):
    return Defined(lambda s: Decision(0, "first", {"a": "x", "b": 1}) if s == 0 else node(s))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my game.py").write_text(SOURCE)
    return tmp_path


@pytest.mark.parametrize(
    ("suffix", "stake"),
    [
        ("", 1),
        (":Pennies", 1),
        (":Pennies,stake=2", 2),
        (":instance", 4),
        (":factory", 6),
        (":factory,10", 10),
        (":matrix", 8),
    ],
)
def test_from_a_file(folder, suffix, stake):
    assert solve(load_game(f"my game.py{suffix}")).value == pytest.approx(stake / 2)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("my game.py:Penies", "Did you mean 'Pennies'"),
        ("my game.py:Pennies,steak=2", "Did you mean 'stake'"),
        ("my game.py:instance,stake=2", "takes options"),
        ("my game.py:broken", r"KeyError: 'key' \(my game.py, line 18\)"),
        ("my game.py:Terminal", "TypeError"),
        ("absent.py:Game", "cannot read absent.py"),
        ("absent.csv,labels=both", "cannot read absent.csv:"),
        ("./", "is a folder"),
        ("kuhnn", "Did you mean 'kuhn'"),
        ("", "unknown game"),
        (42, "not a game"),
    ],
)
def test_bad_names(folder, name, message):
    with pytest.raises(games.InputError, match=message):
        load_game(name)


@pytest.mark.parametrize(
    ("source", "message"),
    [("x = 1\ny = (]", "line 2, column 6"), ("\nraise SystemExit(3)", "SystemExit.*line 2")],
)
def test_a_file_that_does_not_run(folder, source, message):
    Path("bad.py").write_text(source)
    with pytest.raises(games.InputError, match=message):
        load_game("bad.py:Game")


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("kuhn", None),
        ("openspiel:kuhn_poker", None),
        ("dice:grime,rolls=2", None),
        ("dice:ice,rolls=2", "ice"),
        ("a/m.csv,labels=both", "a/m.csv"),
        ("a=1,b=2.efg", "a=1,b=2.efg"),
        ("x=1/g.py:Game,n=1", "x=1/g.py"),
        ("C:\\games\\g.py:Game", "C:\\games\\g.py"),
    ],
)
def test_the_file_that_a_name_reads(folder, name, file):
    Path("ice").touch()
    assert file_of(name) == (file and Path(file))


@pytest.mark.parametrize(
    ("node", "error", "message"),
    [
        (lambda s: Terminal(float("nan")), games.NumberError, "finite"),
        (lambda s: Terminal((1, -1)), games.NumberError, "first player's payoff"),
        (lambda s: Terminal(10**200), games.NumberError, "limit"),
        (lambda s: None, games.InputError, "must return"),
        (lambda s: s + 1, games.InputError, r"TypeError.*test_python_games.py, line \d+"),
        (lambda s: Decision(2, "", {"a": 1}), games.PlayerCountError, "0 or 1"),
        (lambda s: Decision(1, "", {}), games.InfosetActionsError, "at least one"),
        (lambda s: Decision(1, "", ["a"]), games.InputError, "must be a dict"),
        (lambda s: Decision(1, object(), {"a": 1}), games.InputError, "must be a string"),
        (lambda s: Decision(0, "first", {"c": 1}), games.InfosetActionsError, r"\[the start\]"),
        (lambda s: Chance([(0.5, 1), (0.4, 1)]), games.ProbabilityError, "add to 0.9"),
        (lambda s: Chance([(2, 1), (-1, 1)]), games.ProbabilityError, "negative"),
        (lambda s: Chance({0.5: 1}), games.InputError, "list of"),
    ],
)
def test_a_fault_is_placed_by_history_and_state(node, error, message):
    with pytest.raises(error, match=rf"Defined, at \[a\], in the state 'x': .*{message}"):
        load_game(after_one_move(node))


def test_moves_in_another_order_are_the_same_moves():
    def node(state):
        if isinstance(state, tuple):
            return Terminal(state[0])
        return Decision(1, "", {"l": (1,), "r": (2,)} if state == 1 else {"r": (2,), "l": (1,)})

    assert solve(load_game(after_one_move(node))).value == pytest.approx(1)


def test_float_probabilities():
    def game(*chances):
        return load_game(Defined(lambda s: Terminal(0) if s else Chance([(p, 1) for p in chances])))

    assert game(1 / 3, 2 / 3).node(0).outcomes == [(F(1, 3), 1), (F(2, 3), 2)]
    assert game(1 / 3, 1 - 1 / 3).fingerprint == game(1 / 3, 2 / 3).fingerprint
    assert not game(0.8, 0.2, 1 - 0.8 - 0.2).notes
    assert "rescaled" in game(0.3333333, 0.6666666).notes[0]


@pytest.mark.parametrize("period", [1, 7, 1000])
def test_cycles(period):
    with pytest.raises(games.EndlessGameError, match=f"after {period:,} move"):
        load_game(Defined(lambda s: Decision(0, "", {"go": (s + 1) % period})))


@pytest.mark.parametrize(
    ("start", "following", "limit"),
    [
        (0, lambda s: s + 1, "_MAX_DEPTH"),
        (np.zeros(2), lambda s: s + 1, "_MAX_DEPTH"),
        ((), lambda s: (s, "go"), "_MAX_DEPTH"),
        ((), lambda s: (*s, "go"), "_MAX_STATE_GROWTH"),
        ({"seen": []}, lambda s: {"seen": [*s["seen"], 1]}, "_MAX_STATE_GROWTH"),
    ],
)
def test_endless_games(monkeypatch, start, following, limit):
    monkeypatch.setattr(endless, limit, 5000)
    with pytest.raises(games.EndlessGameError, match=r"after (5,\d{3}|\d{3}) moves.*--max-nodes"):
        load_game(Defined(lambda s: Decision(0, "", {"go": following(s)}), start))


@pytest.mark.slow
@pytest.mark.parametrize("moves", [("go", "stop"), ("stop", "go")])
def test_growing_tuples_at_the_real_limits(moves):
    def node(state):
        if state[-1:] == ("stop",):
            return Terminal(0)
        return Decision(0, str(len(state)), {move: (*state, move) for move in moves})

    with pytest.raises(games.EndlessGameError, match="keep growing"):
        load_game(Defined(node, ()))


@pytest.mark.slow
def test_a_finite_game_may_be_very_deep():
    def node(state):
        return Terminal(7) if state == 100_000 else Decision(state % 2, state, {"go": state + 1})

    assert load_game(Defined(node)).size.nodes == 100_001


def test_size_limit():
    def node(state):
        return Terminal(0) if state == 40 else Chance([(0.5, state + 1)] * 2)

    with pytest.raises(games.TooLargeError, match=r"1,000 nodes.*--max-nodes"):
        load_game(Defined(node), max_nodes=1000)


class TopFaceWild(LiarsDice):
    def worth(self, hand, face):
        return sum(die in (face, self.sides) for die in hand)

    def bids(self):
        return sorted(super().bids(), key=lambda bid: bid[::-1])


def test_a_house_rule_equals_openspiels_own_variant(tmp_path):
    game = load_game(TopFaceWild("1v1", sides=3))
    theirs = solve(load_game("openspiel:liars_dice,dice_sides=3,bidding_rule=reset-quantity"))
    assert isinstance(game, PublicGame)
    solve(game).save(tmp_path / "s")
    assert load_solution(tmp_path / "s").value == pytest.approx(theirs.value, abs=1e-6)


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"worth": lambda self, hand, face: None}, r"worth\(\(1,\), \d\) is None"),
        ({"worth": lambda self, hand, face: hand[1]}, "IndexError.*test_python_games.py"),
        ({"bids": lambda self: [(1, 1), (1, 1)]}, "twice"),
        ({"bids": lambda self: ["1x2"]}, r"\(count, face\)"),
        ({"bids": lambda self: {(1, 1)}}, "lowest to highest"),
        ({"bids": lambda self: []}, "at least one"),
        ({"bids": lambda self: ((n, 1) for n in range(10**12))}, "limit"),
        ({"__init__": lambda self: None}, r"super\(\)"),
    ],
)
def test_faulty_house_rules(members, message):
    with pytest.raises(games.InputError, match=message):
        load_game(type("House", (LiarsDice,), members))


def test_a_subclass_does_not_pass_for_a_built_in_game():
    for parent in (Kuhn, type(load_leduc())):
        game = load_game(type("Mine", (parent,), {}))
        assert (game.name, game.builtin) == ("Mine", False)
    assert walk(game, "again").size == game.size


@pytest.mark.parametrize(
    ("node", "error", "message"),
    [
        (PublicDecision(0, {"a": 1}, default="b"), games.InfosetActionsError, "default"),
        (PublicDecision(0, {"a b": 1}, default="a b"), games.InfosetActionsError, "one word"),
        (PublicDecision(0, {"a": 0}, default="a"), games.EndlessGameError, "Mine"),
        (Ending(((0, 1), (0, 0)), [[1]]), games.InputError, "positions"),
        (Ending(((0,), (0, 0)), [[1]]), games.InputError, "each hand"),
        (Ending(((0, 0), (0, 0)), [[float("inf")]]), games.NumberError, "finite"),
        (PublicChance([Reveal("x", F(1, 2), 1)]), games.ProbabilityError, "add to 0.5"),
        (
            PublicChance([Reveal("x", F(1), 1, (frozenset({1}), frozenset()))]),
            games.ProbabilityError,
            "'high' and 'low'",
        ),
    ],
)
def test_faulty_public_games(node, error, message):
    class Mine(PublicGame):
        root = 0
        hands = (Hands(("low", "high"), (1, 1)),) * 2

        def public_node(self, state):
            return Ending(((0, 0), (0, 0)), [[1]]) if state else node

    with pytest.raises(error, match=message):
        load_game(Mine)
