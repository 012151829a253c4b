import csv
import io
import json
from fractions import Fraction
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from random_games import RandomGame, random_policies
from sparse_strategies import sparse_strategy

from nashcheck.games import Decision, InputError, Terminal, TooLargeError, load_game
from nashcheck.games.forms import form_of
from nashcheck.games.policy import WRITERS, load_policy
from nashcheck.referee import guarantee, measure

SAMPLES = Path(__file__).parents[2] / "samples"
KUHN = load_game("kuhn")
HUGE = "liars-dice:8v8,sides=2"  # 2^32 histories
HEADER = "player,infoset,action,probability\n"
CLEAN = HEADER + "0,J|,check,0.75\n0,J|,bet,0.25\n0,K|check bet,call,1\n"


@pytest.fixture
def read(tmp_path):
    def of(content, game=KUHN):
        path = tmp_path / "policy"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_policy(game, path)

    return of


def mixes(policy):
    return {strategy.player: dict(strategy.mixes()) for strategy in policy.strategies}


@pytest.mark.parametrize("suffix", WRITERS)
def test_version_1_samples(suffix):
    policy = load_policy(KUHN, SAMPLES / f"kuhn-policy-v1{suffix}")
    assert measure(policy.strategies, exact=True).exact == Fraction(-1, 18)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", " , ").replace("check ,", "Check ,"),
        CLEAN.replace("0.75", "75%").replace("0.25", "1/4"),
        CLEAN.removeprefix(HEADER),
        f"My bot\n\n{CLEAN}\nSaved on Monday\n",
        "Prob,Action,Information set\n.75,check,J|\n.25,bet,J|\n1,call,K|check  bet\n",
        HEADER + "Player 1,J|,check,.75\n,,bet,.25\n,K|check bet,call,1\n",
        "," + HEADER + "0,0,J|,check,0.75\n1,0,J|,bet,0.25\n2,0,K|check bet,call,1\n",
        "infoset,check,bet,fold,call\nJ|,0.75,0.25,,\nK|check bet,0,0,0,1\n",
        "infoset,action,probability (%)\nJ|,check,75\nJ|,bet,25\nK|check bet,call,100\n",
        '{"players": [{"J|": {"check": 0.75, "bet": "1/4"}, "K|check bet": {"call": 1}}, null]}',
        '[{"J|": [0.75, 0.25], "K|check bet": "call"}]',
        '{\n # Python\n "J|": [0.75, 0.25], "K|check bet": "call",\n}',
        '{"0": {"J|": [0.75, 0.25], "K|check bet": [0, 1]}}',
        '\ufeff{"J|": {"check": 0.75, "bet": 0.25}, "K|check bet": {"call": 1.0}}',
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(read, content):
    policy = read(content)
    assert mixes(policy) == mixes(read(CLEAN))
    assert policy.strategies[0].mix("J|") == {"check": 0.75, "bet": 0.25}
    assert policy.strategies[0].mix("Q|") == {"check": 0.5, "bet": 0.5}
    assert policy.missing == (4,)


def test_a_workbook(read, tmp_path):
    book = openpyxl.Workbook()
    for row in csv.reader(CLEAN.splitlines()):
        book.active.append([float(cell) if cell[0].isdigit() else cell for cell in row])
    book.save(tmp_path / "policy.xlsx")
    assert mixes(load_policy(KUHN, tmp_path / "policy.xlsx")) == mixes(read(CLEAN))


def test_halves_may_all_be_rounded_up(read):
    assert read("infoset,check,bet\nJ|,0.876,0.125\n").strategies[0].mix("J|")["bet"] < 0.125


def test_options_follow_the_name(tmp_path):
    game = load_game(pd.DataFrame([[1, 0], [0, 1]], index=["да", "нет"]))
    (path := tmp_path / "p.csv").write_text("player,move,p\n0,нет,1\n", encoding="cp1251")
    assert load_policy(game, f"{path},encoding=cp1251").strategies[0].mix("")["нет"] == 1


def test_a_frame_means_what_pandas_says(read):
    mixes_by_name = {"J|": {"check": 0.75, "bet": 0.25}, "K|check bet": {"call": 1}}
    wide = pd.DataFrame(mixes_by_name).T.convert_dtypes()
    long = pd.read_csv(io.StringIO(CLEAN))
    for frame in (wide, long, long.set_index(["player", "infoset"])):
        assert mixes(load_policy(KUHN, frame)) == mixes(read(CLEAN))


def test_players_numbered_from_1(read):
    assert set(mixes(read(HEADER + "1,J|,bet,1\n2,J|bet,fold,1\n"))) == {0, 1}


def test_rounded_probabilities_are_rescaled_with_a_note(read):
    policy = read('[{"": [0.33, 0.33, 0.33]}]', load_game([[0, 1, -1], [-1, 0, 1], [1, -1, 0]]))
    assert guarantee(policy.strategies[0], exact=True) == 0
    assert "rescaled" in policy.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "0,A|,bet,1\n", "line 5.*unknown hand 'A'"),
        (CLEAN + "0,Q|,bett,1\n", "line 5.*Did you mean 'bet'"),
        (CLEAN + "0,J|,bet,0.25\n", "line 5.*twice"),
        (CLEAN + "1,Q|,bet,1\n", "first player, who is number 0"),
        (CLEAN + "3,Q|,bet,1\n", "players are 0 and 1"),
        (CLEAN + "0,Q|,bet,\n", "line 5, column 4.*missing"),
        (CLEAN + "0,Q|,bet,NaN\n", "finite"),
        (CLEAN.replace("0.75", "0,75"), "decimal comma"),
        (CLEAN.replace("0.75", "0.74"), "add to 0.99,"),
        (CLEAN.replace("0.75", "75").replace("0.25", "25"), "percentage"),
        (CLEAN.replace("0.75", "1.25").replace("0.25", "-0.25"), "negative"),
        (HEADER, "no player"),
        ('[{"J|": [0.5, 0.4]}]', "add to 0.9,"),
        ('[{"J|": [1]}]', "a probability for each"),
        ('[{"J|": [NaN, 1]}]', "finite"),
        ('[{"J|": [1e999, 1]}]', "finite"),
        ('[{"J|": "bet", "J|": "check"}]', "twice"),
        ('[{"J|": "bet", "J| ": "check"}]', "add to 2"),
        ('[{"J|": "bet"},\n]', "line [12], column"),
        ('{"players": [{}], "version": 2}', "upgrade"),
        ('{"players": [{}], "missing": "defualt"}', "Did you mean 'default'"),
        pytest.param("[" * 100_000, "nested", id="deep"),
    ],
)
def test_refusals_name_cause_and_place(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    "content",
    ["[null, [0.25, 0.75]]", '[null, {"1": "1/4", "2": "3/4"}]', "player,move,p\n1,1,.25\n1,2,.75"],
)
def test_a_matrix_game_needs_no_infoset(read, content):
    assert mixes(read(content, load_game([[1, 0], [0, 1]]))) == {1: {"": {"1": 0.25, "2": 0.75}}}


def test_a_player_who_never_moves_needs_no_row(read):
    assert mixes(read(HEADER, load_game(RandomGame(0, depth=0)))) == {0: {}, 1: {}}


def test_an_infoset_that_both_players_have_needs_its_player(read):
    with pytest.raises(InputError, match="both players"):
        read('{"": [1, 0]}', load_game([[1, 0], [0, 1]]))


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("seed", range(8))
def test_random_policies_come_back_exactly(tmp_path, suffix, seed):
    game, policies = load_game(RandomGame(seed)), random_policies(RandomGame(seed), seed)
    path = tmp_path / f"policy{suffix}"
    WRITERS[suffix](path, [form_of(game).strategy_from_mixes(p, policies[p]) for p in (0, 1)])
    assert mixes(load_policy(game, path)) == dict(enumerate(policies))


class OddNames:
    names = ("=1+1", "'=1+1", "a\nb", "a b", " a", "a", "A", "b ", "", '"; é', "# 1", "-1", "x\r")
    start = 0

    def node(self, state):
        if state == len(self.names):
            return Terminal(0)
        moves = {name: len(self.names) for name in self.names} | {"on": state + 1}
        return Decision(0, self.names[state], moves)


@pytest.mark.parametrize("suffix", WRITERS)
def test_odd_names_come_back_and_are_no_formulas(tmp_path, suffix):
    game, path = load_game(OddNames()), tmp_path / f"policy{suffix}"
    strategy = form_of(game).strategy_from_mixes(0, {name: {name: 1} for name in OddNames.names})
    WRITERS[suffix](path, [strategy])
    assert mixes(load_policy(game, path)) == {0: dict(strategy.mixes()), 1: {}}
    assert ",=" not in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("name", ["leduc", HUGE])
def test_a_sparse_strategy_comes_back_sparse_with_the_same_bounds(tmp_path, suffix, name):
    game, path = load_game(name), tmp_path / f"policy{suffix}"
    profile = tuple(sparse_strategy(game, player, seed=player) for player in (0, 1))
    WRITERS[suffix](path, profile)
    policy = load_policy(game, path)
    assert policy.sparse == (True, True)
    for before, after in zip(profile, policy.strategies, strict=True):
        assert guarantee(after) == pytest.approx(guarantee(before), abs=1e-11)
        for infoset, mix in before.mixes():
            assert after.mix(infoset) == pytest.approx(mix)


def test_uniform_play_in_a_huge_game_is_refused_with_the_way_out(read):
    with pytest.raises(TooLargeError, match='"missing": "default"'):
        read("[{}]", load_game(HUGE))


WORDS = st.sampled_from(
    ["players", "missing", "default", "format", "version", "0", "1", "2", "J|", "K|bet", "bet", "",
     "check", "*", "0.5", "1/2", "1e400", "-", "infoset", "action", "probability", "player", "%"]
)  # fmt: skip
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)
ROWS = st.lists(st.lists(WORDS, max_size=5).map(",".join), max_size=4).map("\n".join)


@settings(derandomize=True, max_examples=120, deadline=None)
@given(DATA.map(json.dumps) | ROWS | ROWS.map(CLEAN.__add__) | st.text())
def test_any_text_gives_a_policy_or_one_of_our_errors(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes(text.encode(errors="replace"))
    try:
        policy = load_policy(KUHN, path)
    except InputError:
        return
    assert all(abs(guarantee(strategy)) <= 2.001 for strategy in policy.strategies)
