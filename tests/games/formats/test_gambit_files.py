"""Reading `.efg` and `.nfg` files, and writing `.efg`."""

from fractions import Fraction as F

import pyspiel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_games import RandomGame

from nashcheck import games
from nashcheck.games import load_game
from nashcheck.games.formats.gambit.efg import read_efg
from nashcheck.games.formats.gambit.efg_writer import efg_lines, write_efg
from nashcheck.games.formats.gambit.nfg import read_nfg
from nashcheck.games.tree.matrix import Matrix
from nashcheck.games.tree.walk import walk
from nashcheck.solvers import solve

HEAD = 'EFG 2 R "t" { "A" "B" }\n'
# An ante of 1 at the root, then matching pennies for 10 or 20; the payoffs add to 5.
PENNIES = HEAD + (
    'p "" 1 7 "é" { "H" "T" } 9 "ante" { -1, 6 }\n'
    'p "" 2 3 "" { "" "" } 0\n'
    't "" 1 "" { 1e1 -10.0 }\nt "" 0\n'
    'p "" 2 3 0\n'
    't "" 0\nt "" 2 "" {40/2,-20,}\n'
)


def chance(probabilities):
    moves = " ".join(f'"" {p}' for p in probabilities.split())
    return f'{HEAD}c "" 1 "" {{ {moves} }} 0\n' + 't "" 0\n' * len(probabilities.split())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(tmp_path, encoding, end):
    (path := tmp_path / "GAME.EFG").write_bytes(PENNIES.replace("\n", end).encode(encoding))
    assert load_game(path).fingerprint == read_efg(PENNIES, "g").fingerprint


def test_outcomes_add_up_and_infosets_go_by_number():
    game = read_efg(PENNIES, "g")
    solution = solve(game)
    assert game.constant_sum == 5
    assert solution.value == pytest.approx(20 / 3 - 1)
    assert solution.policy(0, "7") == pytest.approx({"H": 2 / 3, "T": 1 / 3})
    assert solution.policy(1, "3") == pytest.approx({"1": 2 / 3, "2": 1 / 3})


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("", games.FormatError, "line 1, column 1: expected the header"),
        (HEAD + 'x ""', games.FormatError, "line 2, column 1: expected a node"),
        (HEAD + 't "oops 0', games.FormatError, "line 2, column 3.*never closed"),
        (HEAD + 't "" 1 "" { 1 one }', games.FormatError, "line 2, column 15.*'one'"),
        (HEAD + 't "" 1 "" { 1 2 3 }', games.FormatError, "2 payoffs.*found 3"),
        (HEAD + 't "" 1', games.FormatError, "payoffs of outcome 1"),
        (HEAD + 't "" 0 "" { 1 -1 }', games.FormatError, "outcome 0"),
        (HEAD + 't "" 0\nt "" 0', games.FormatError, "line 3.*nothing more"),
        (HEAD + 'p "" 3 1 "" { "a" } 0', games.FormatError, "no player 3"),
        (HEAD + 'p "" 1 1 0', games.FormatError, "actions of player 1's infoset 1"),
        (HEAD + 'p "" 1 1 "" { } 0', games.InfosetActionsError, "at least one action"),
        (PENNIES[:-24], games.FormatError, "end of the file"),
        (PENNIES.replace('2 "" {40', '1 "" {40'), games.FormatError, "10, -10 at line 4"),
        (PENNIES.replace("2 3 0", '2 3 { "x" } 0'), games.InfosetActionsError, "line 6.*line 3"),
        (PENNIES.replace("-20", "-19"), games.NotConstantSumError, "line 4 add to 5.*8 add to 6"),
        (PENNIES.replace('"" 2 3', '"" 1 3'), games.ImperfectRecallError, r"'3'.*\[H\].*\[T\]"),
        (PENNIES.replace("1e1", "1e999999999"), games.NumberError, "line 4, column 13"),
        (PENNIES.replace("1e1", "NaN"), games.NumberError, "finite"),
        ('EFG 2 R "" { "A" } t "" 1 "" { 1 }', games.PlayerCountError, "1 player,"),
        ('EFG 2 R "" { } t "" 0', games.PlayerCountError, "0 players"),
        (chance("3/2 -1/2"), games.ProbabilityError, "line 2.*negative"),
    ],
    ids=lambda each: "",
)
def test_refusals(text, error, message):
    with pytest.raises(error, match=message):
        read_efg(text, "g")


@pytest.mark.parametrize(
    "given", [".33 .33 .33", "0.1666 " * 6, "0.6667 0.1667 0.1667", "1/3 0.666666", "3.33e-1 " * 3]
)
def test_rounded_probabilities_are_rescaled(given):
    game = read_efg(chance(given), "g")
    total = sum(map(F, given.split()))
    assert [p for p, _ in game.node(0).outcomes] == [F(p) / total for p in given.split()]
    assert "line 2" in game.notes[0]


@pytest.mark.parametrize(
    "given", ["0.5 0.4", "0.50 0.49", "0.3 0.3 0.3", "1/3 1/3", "1 1", "0 0", ""]
)
def test_larger_misses_are_refused(given):
    with pytest.raises(games.ProbabilityError):
        read_efg(chance(given), "g")


def test_size_limit():
    assert read_efg(PENNIES, "g", max_nodes=7).size.nodes == 7
    with pytest.raises(games.TooLargeError, match="--max-nodes"):
        read_efg(PENNIES, "g", max_nodes=6)
    with pytest.raises(games.TooLargeError):
        read_nfg('NFG 1 R "" { "" "" } { 999999999 999999999 }', "g")


@pytest.mark.parametrize(
    "body",
    [
        "{ 2 3 } 1 -1 2 -2 0 0 4 -4 1 -1 .5 -.5",
        '{ { "1" "2" } { "" "" "" } } "note" { { "" 4, -4 } { "" 1 -1 } { 2 -2 } { "" 1/2 -1/2 } } '
        "2 3 0 1 2 4",
    ],
)
def test_nfg_is_column_major(body):
    game = read_nfg('NFG 1 R "t" { "A" "B" } ' + body, "g")
    assert game.fingerprint == load_game([[1, 0, 1], [2, 4, F(1, 2)]]).fingerprint


@pytest.mark.parametrize(
    ("body", "error", "message"),
    [
        ("{ 1 2 } 1 -1 2", games.FormatError, "there must be 4"),
        ("{ 1 1 } 1 -1 2", games.FormatError, "nothing more"),
        ("{ 0 1 }", games.FormatError, "at least one strategy"),
        ('{ 1 1 } { { "" 1 -1 } } 2', games.FormatError, "no outcome 2"),
        ("{ 2 1 } 1 -1 2 2", games.NotConstantSumError, "row '2', column '1' add to 4"),
    ],
)
def test_nfg_refusals(body, error, message):
    with pytest.raises(error, match=message):
        read_nfg('NFG 1 R "t" { "A" "B" } ' + body, "g")


@pytest.mark.parametrize("seed", range(24))
def test_export_and_back_keeps_the_game(tmp_path, seed):
    game = load_game(RandomGame(seed, scale=[1, F(1, 3), 0.1, 10**19 + 1][seed % 4]))
    write_efg(game, tmp_path / "g.efg")
    back = load_game(tmp_path / "g.efg")
    for each in ("payoff", "probability"):
        assert list(getattr(back, each).exact) == list(getattr(game, each).exact)
    assert (list(back.kind), list(back.infoset)) == (list(game.kind), list(game.infoset))
    scale = game.payoff_scale
    values = [solve(each, solver="highs", gap=1e-7 * scale).value for each in (game, back)]
    assert values[0] == pytest.approx(values[1], abs=1e-7 * scale)


def test_export_keeps_infoset_numbers_and_the_constant_sum():
    game = read_efg(PENNIES, "g")
    back = read_efg("".join(efg_lines(game)), "g")
    assert (back.fingerprint, back.constant_sum) == (game.fingerprint, 5)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('\\"{} a\n,é').map("x".__add__), min_size=1, max_size=3, unique=True))
def test_any_label_that_gambit_takes_survives_export(labels):
    labels = list(dict.fromkeys(" ".join(label.split()).rstrip("\\ ") for label in labels))
    game = Matrix([[1] * len(labels)], None, labels).game(labels[0])
    assert list(read_efg("".join(efg_lines(game)), "g").infosets[1].actions[0]) == labels


def test_openspiel_and_we_read_each_others_files():
    from open_spiel.python.algorithms.gambit import export_gambit

    theirs = read_efg(export_gambit(pyspiel.load_game("kuhn_poker")), "g")
    assert solve(theirs).value == pytest.approx(-1 / 18)
    ours = pyspiel.load_efg_game("".join(efg_lines(walk(load_game("kuhn"), "kuhn"))))
    assert solve(load_game(ours)).value == pytest.approx(-1 / 18)


@pytest.mark.slow
def test_depth_is_no_limit():
    depth = 20_000
    lines = (f'p "" {i % 2 + 1} {i} "" {{ "go" }} 1 "" {{ 1 -1 }}\n' for i in range(depth))
    game = read_efg(HEAD + "".join(lines) + 't "" 0', "g")
    assert read_efg("".join(efg_lines(game)), "g").payoff_range == (depth, depth)
