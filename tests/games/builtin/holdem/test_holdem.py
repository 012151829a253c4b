import random
from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest
from known import SHARED, needs_shared
from uniform import uniform_profile

from nashcheck.compare import verify
from nashcheck.games import InputError, TooLargeError, load_game
from nashcheck.games.builtin.holdem.cards import COMBOS, DECK
from nashcheck.games.formats.packing import pack_game, unpack_game
from nashcheck.games.forms import form_of
from nashcheck.referee import measure
from nashcheck.solvers import load_solution, solve

SAMPLES = Path(__file__).parents[3] / "samples"
RIVER = "holdem:board=Ks9d5h2c7d,pot=100,stack=1000"
NARROW = "holdem:board=Ks9d5h2c2d,pot=100,stack=300,oop=AA,QQ,76s,ip=KK,JJ,AQs"
TURN = "holdem:board=Ks9d5h2c,pot=100,stack=1000"


def end_game(number, *figures):
    name = f"holdem:{SHARED}/endgames/subgame{number}.txt"
    return pytest.param(name, *figures, marks=needs_shared, id=f"subgame{number}")


def counts(game):
    """Decisions and endings, with one river card standing for all."""
    found, pending = Counter(), [0]
    while pending:
        state = pending.pop()
        after, deciding = game.graph.successors(state).tolist(), game.graph.kind[state] in (0, 1)
        found["decisions" if deciding else "chance" if after else "endings"] += 1
        pending += after if deciding else after[:1]
    return found["decisions"], found["endings"]


# The figures below are from postflop-solver, and from two programs written apart from this one.
@pytest.mark.slow_cases("subgame3")
@pytest.mark.parametrize(
    ("name", "decisions", "endings", "uniform"),
    [
        (RIVER, 24, 45, (-181.869802, 148.490213)),
        (NARROW, 16, 29, None),
        (TURN, 168, 289, None),
        end_game(3, 32, 61, (-2269.413866, 3457.521841)),
        end_game(4, 20, 37, (-2109.168735, 6129.767891)),
    ],
)
def test_known_trees_and_bounds_of_uniform_play(name, decisions, endings, uniform):
    game = load_game(name)
    assert counts(game) == (decisions, endings)
    if uniform:
        bounds = measure(uniform_profile(game))
        assert (bounds.lower, bounds.upper) == pytest.approx(uniform, abs=1e-6)


@pytest.mark.slow_cases("subgame3")
@pytest.mark.parametrize(
    ("name", "gap", "least", "most"),
    [
        (RIVER, 0.02, -3.15535, -3.15351),
        (NARROW, 1e-6, -12.5028, -12.4967),
        pytest.param(TURN, 0.2, -4.0796, -3.8805, marks=pytest.mark.slow),
        end_game(3, 0.25, 42.9368, 42.9462),
        end_game(4, 0.75, 423.424, 423.491),
    ],
)
def test_known_values(name, gap, least, most):
    solution = solve(name, gap=gap)
    assert (solution.status, solution.run.failed_claims) == ("solved", ())
    assert max(solution.lower, least) <= min(solution.upper, most)


def test_with_no_gap_a_wide_spot_is_solved_to_a_thousandth_of_its_pot():
    solution = solve(RIVER, time_limit=60)
    assert solution.status == "solved"
    assert 0.01 < solution.gap <= 0.1


def test_a_polar_range_against_a_bluff_catcher_has_the_textbook_value():
    # With the nuts half the time and a bet of the pot, the bettor wins 3/4 of the pot.
    name = "holdem:board=Ks9d5h2c7d,pot=100,stack=100,oop=AA,33,ip=QQ,bets=allin"
    assert solve(name, exact=True).exact == 25


def random_spot(seed):
    chance = random.Random(seed)
    board, turn = chance.sample(DECK, 5), seed % 3 == 0
    # Few cards, so that hands often block each other.
    cards = chance.sample([card for card in DECK if card not in board], 8)
    oop, ip = (
        ",".join(f"{a}{b}:{chance.choice([1, 0.3, '200%'])}" for a, b in chance.sample(pairs, size))
        for pairs in [list(combinations(cards, 2))]
        for size in ((3, 4) if turn else (9, 12))
    )
    return (
        f"holdem:board={''.join(board[: 5 - turn])},pot={chance.randint(5, 30)},oop={oop},ip={ip},"
        f"stack={chance.randint(10, 25 if turn else 90)},bets={'75%' if turn else '40%+120%'}"
    )


@pytest.mark.slow_after(4)
@pytest.mark.parametrize("seed", range(9))
def test_the_lps_value_lies_within_cfrs_bounds_and_the_plain_tree_agrees(seed):
    game = load_game(random_spot(seed))
    lp, cfr = solve(game, "highs"), solve(game, "cfr", gap=0.01)
    assert (lp.status, cfr.status) == ("solved", "solved")
    assert cfr.lower - 1e-9 <= lp.value <= cfr.upper + 1e-9
    # The plain tree lacks the infosets of a hand that meets no other.
    tree, mixes = form_of(game).flattened(), [dict(strategy.mixes()) for strategy in cfr.strategies]
    plain = measure(
        tuple(
            form_of(tree).strategy_from_mixes(p, {n: mixes[p][n] for n in tree.infosets[p].names})
            for p in (0, 1)
        )
    )
    assert (plain.lower, plain.upper) == pytest.approx((cfr.lower, cfr.upper), abs=1e-5)


def strength_of_five(cards):
    count = Counter("23456789TJQKA".index(card[0]) for card in cards)
    ranks = sorted(count, key=lambda rank: (count[rank], rank), reverse=True)
    if ranks == [12, 3, 2, 1, 0]:
        ranks = [3, 2, 1, 0, -1]
    straight, flush = len(ranks) == 5 and ranks[0] - ranks[4] == 4, len({c[1] for c in cards}) == 1
    shape = tuple(sorted(count.values(), reverse=True))
    if straight or flush:
        shape = (5,) if straight and flush else (3, 1, 3) if flush else (3, 1, 2)
    return shape, ranks


@pytest.mark.parametrize("board", ["Ah2h3h4s9h", "TsTdJsQs2c", "5c5d5h8s8c"])
def test_showdowns_follow_the_rules_of_poker(board):
    game = load_game(f"holdem:board={board},pot=3,stack=0")
    showdown, names = game.graph.nodes[-1], game.hands[0].names
    chance = random.Random(board)
    for _ in range(150):
        pair = chance.sample(range(len(names)), 2)
        first, second = (
            max(map(strength_of_five, combinations([n[:2], n[2:], *game.spot.board], 5)))
            for n in (names[pair[0]], names[pair[1]])
        )
        assert showdown.payoff(*pair) == Fraction(3, 2) * ((first > second) - (first < second))


@pytest.mark.parametrize(
    ("options", "after", "moves"),
    [
        ("bets=33 75 pot", "", "check bet33 bet75 bet100"),
        ("bets=1/2 pot,0.5p,50 %,All in,2000%", "", "check bet50 allin"),
        ("bets=33,50,75", "", "check bet33 bet50 bet75"),
        ("bets=33, 75%,2 pot,12.5,20", "", "check bet13 bet20 bet33 bet75 bet200"),
        ("bets=0.5%+12.5%+7c", "", "check bet1 bet7 bet13"),
        ("bets=min,blind=20", "", "check bet20"),
        ("bets=2e", "", "check bet179"),
        ("bets=none", "", "check"),
        ("oop_bets=,ip_river_bets=25%", "x", "check bet25"),
        ("raises=100%+2.5x+1.1x+30c", "b50", "fold call raise100 raise125 raise250"),
        ("raises=min+3x", "bet 50, raise to 150", "fold call raise250 raise450"),
        ("", "all-in", "fold call"),
    ],
)
def test_bets_are_rounded_lifted_capped_and_merged(options, after, moves):
    game = load_game(f"{RIVER},oop=AA,ip=QQ,{options}")
    assert game.graph.labels[game.graph.follow(game.notation.read_history(after))[1]] == tuple(
        moves.split()
    )


def test_the_river_is_dealt_between_the_streets():
    game = load_game(f"{TURN},oop=AA,ip=QQ,river_bets=10%")
    history = game.notation.read_history("b50 c 10H")
    assert history == ["bet50", "call", "Th"]
    assert game.graph.labels[game.graph.follow(history)[1]] == ("check", "bet20")
    assert game.graph.mover_after(game.notation.read_history("a c Ac")) is None


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("holdem", "lacks board, pot, stack"),
        ("holdem:board=KsKs5h2c,pot=1,stack=1", "board: the card Ks is used twice"),
        ("holdem:board=Ks9d,pot=1,stack=1", "not 2"),
        ("holdem:board=Ks9d5h2x,pot=1,stack=1", "'2x' in"),
        ("holdem:board=Ks9d5h2c,pot=5;5,stack=1", "pot: '5;5' is no amount of chips"),
        ("holdem:board=Ks9d5h2c,pot=0,stack=1", "pot: '0'"),
        (f"{RIVER},pot=5", "given twice"),
        (f"{RIVER},bet=50%", "Did you mean 'bets'"),
        (f"{RIVER},oop=", "oop: the range is empty"),
        (f"{RIVER},ip=KsKh", "ip: the range is empty: each of its hands"),
        (f"{RIVER},oop=AsAh,ip=AsQs", "shares a card"),
        (f"{RIVER},ip=AA,KQz", "ip: 'KQz' is no hand"),
        (f"{RIVER},bets=2x", "for raises"),
        (f"{RIVER},bets=0.5", "needs a unit"),
        (f"{RIVER},raises=2,5x", "is no size; write '2.5x'"),
        (f"{RIVER},bets=none+50%", "'none' is no size"),
        (f"{RIVER},raises=big", "raises: 'big' is no size"),
        ("holdem:missing.toml", "cannot read missing.toml"),
    ],
)
def test_a_bad_spot_is_named(name, message):
    with pytest.raises(InputError, match=message):
        load_game(name)


@pytest.mark.parametrize(
    ("sizes", "meanings"),
    [
        ("62,5%", {"62.5%": "bet63", "62%,5%": "bet5 bet62"}),
        ("33,75", {"33.75%": "bet34", "33%,75%": "bet33 bet75"}),
        ("10,500c", {"10500c": "allin", "10%,500c": "bet10 bet500"}),
        ("10 500c", {"10500c": "allin", "10%,500c": "bet10 bet500"}),
        ("1.500c", {"1500c": "allin", "1.5000c": "bet2"}),
        ("10 pot", {"10pot": "allin", "10%,pot": "bet10 bet100"}),
        ("50% pot", {"'50%'": "bet50", "50%,pot": "bet50 bet100"}),
    ],
)
def test_one_size_or_two_is_refused_with_a_spelling_for_each(sizes, meanings):
    with pytest.raises(InputError) as refusal:
        load_game(f"{RIVER},oop=AA,ip=QQ,bets={sizes}")
    for spelling, bets in meanings.items():
        assert spelling in str(refusal.value).partition("; write ")[2]
        game = load_game(f"{RIVER},oop=AA,ip=QQ,bets=" + spelling.strip("'"))
        assert game.graph.labels[0] == ("check", *bets.split())


@pytest.mark.parametrize("sizes", ["bets=min,raises=min", "bets=5+10+20,raises=5+10+20+30"])
def test_too_large_a_tree_is_refused_before_it_is_built(sizes):
    with pytest.raises(TooLargeError, match="betting tree"):
        load_game(f"holdem:board=Ks9d5h2c,pot=100,stack=1000000000,{sizes}")


SPOT = 'board = "Ks9d5h2c2d"\npot = 100\nstack = 300\noop = "AA,QQ,76s"\nip = "KK,JJ,AQs"\n'


@pytest.mark.parametrize(
    "text",
    [
        SPOT,
        "\ufeff" + SPOT.replace("\n", "\r\n").replace(" ", "\xa0"),
        'Board = ["Ks", "9d", "5h", "2c", "2d"]\nstarting_pot = 100.0\neffective-stack = "300"\n'
        'oop = "out.txt"\nbets = [50, 100, "allin"]\n[ip]\nKK = 0.5\nJJ = "50%"\nAQs = 5e-1',
    ],
)
def test_a_file_gives_the_game_that_its_name_does(tmp_path, text):
    (tmp_path / "out.txt").write_text("AA:1.0,\nQQ:1.0,76s\n")
    (tmp_path / "a, b.toml").write_bytes(text.encode())
    assert load_game(f"holdem:{tmp_path}/a, b.toml").fingerprint == load_game(NARROW).fingerprint


@pytest.mark.parametrize(
    ("in_file", "option", "same_as"),
    [
        ('river_bets = "100%"', "bets=33%", "bets=33%"),
        ('oop_river_raises = "3x"', "raises=none", "raises=none"),
        ('oop_bets = "100%"', "river_bets=33%", "bets=33%"),
        ('river_bets = "100%"', "ip_bets=33%", "oop_bets=100%,ip_bets=33%"),
        ('ip_river_bets = "100%"', "bets=33%,ip_bets=75%", "oop_bets=33%,ip_bets=75%"),
    ],
)
def test_an_option_wins_over_a_narrower_key_of_the_file(tmp_path, in_file, option, same_as):
    (tmp_path / "s.toml").write_text(SPOT + in_file)
    game = load_game(f"holdem:{tmp_path}/s.toml,{option}")
    assert game.fingerprint == load_game(f"{NARROW},{same_as}").fingerprint
    assert unpack_game(*pack_game(game)).fingerprint == game.fingerprint


def test_a_comment_in_a_list_ends_with_its_item(tmp_path):
    (tmp_path / "s.toml").write_text(SPOT.replace('"AA,QQ,76s"', '["AA,QQ # value", "76s"]'))
    assert load_game(f"holdem:{tmp_path}/s.toml").fingerprint == load_game(NARROW).fingerprint


def test_a_code_page_holds_for_the_spot_and_its_ranges(tmp_path):
    (tmp_path / "s.toml").write_text(SPOT.replace("AA,QQ,76s", "ранний.txt"), "cp1251")
    (tmp_path / "ранний.txt").write_text("AA,QQ,76s # блеф", "cp1251")
    game = load_game(f"holdem:{tmp_path}/s.toml,encoding=cp1251")
    assert game.fingerprint == load_game(NARROW).fingerprint


def test_a_saved_solution_outlives_its_files(tmp_path, cli):
    (spot := tmp_path / "spot.toml").write_text(SPOT.replace("AA,QQ,76s", "out.txt"))
    (tmp_path / "out.txt").write_text("AA,QQ,76s")
    solution = solve(f"holdem:{spot},pot=200")
    solution.save(tmp_path / "s.solution")
    spot.write_text("")
    (tmp_path / "out.txt").unlink()
    game = load_solution(tmp_path / "s.solution").game
    assert (game.pot, game.fingerprint) == (200, solution.game.fingerprint)
    assert cli("verify", tmp_path / "s.solution").code == 0


END_GAME = "-round 4\n-board JsKs5cQs7d\n-pot 3750\n-reach " + "1 0 0.5 " * 884


@pytest.mark.slow_cases("5", "6")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SPOT.replace("JJ", "JJx"), "line 5: ip: 'JJx'"),
        (SPOT.replace('"Ks9d5h2c2d"', "Ks9d5h2c2d"), "not TOML.*line 1"),
        (SPOT + "blind = " + "9" * 5000, "not TOML"),
        (SPOT + "rake = 5", "line 6: rake: .* no constant sum"),
        (SPOT.replace("ip =", "ip_range =").replace("JJ", "JJ:1e999"), "line 5: ip: the weight"),
        (SPOT.replace("JJ", "A" * 900_000), "line 5: ip: 'AAAA"),
        (SPOT.replace("JJ", ",".join(f"any:{n}%" for n in range(1, 60_000))), "two weights"),
        (SPOT.replace("100", "1.000"), "line 2: pot: the point in '1.000' may part thousands"),
        (SPOT.replace('"KK,JJ,AQs"', "{KK = 50, JJ = 1}"), "line 5: ip: .* write 50% or 0.5"),
        (END_GAME[:-4], "line 4: reach: it has 2,651 weights"),
        (END_GAME.replace("0.5", "-1", 1), "line 4: reach: the weight in '-1'"),
        (END_GAME.replace("round 4", "round 3"), "line 2: board: it does not fit"),
        (END_GAME.replace("-pot 3750\n", ""), "lacks the line -pot"),
        (END_GAME.replace("3750", "50000"), "line 3: pot"),
    ],
    ids=range(14),
)
def test_a_fault_in_a_file_has_its_line(tmp_path, text, message):
    (tmp_path / "spot").write_text(text)
    with pytest.raises(InputError, match=message):
        load_game(f"holdem:{tmp_path}/spot")


def test_an_end_games_weights_run_from_the_deuces_up(tmp_path):
    weights = ["0"] * 2 * len(COMBOS)
    weights[0], weights[3], weights[-1] = "1", "0.5", "50"
    (tmp_path / "e.txt").write_text(END_GAME.partition("-reach")[0] + "-reach " + " ".join(weights))
    game = load_game(f"holdem:{tmp_path}/e.txt")
    assert game.spot.ranges == [{"2s2h": 1, "3s2s": 0.5}, {"AdAc": 50}]
    assert game.payoff_range == (-20_000, 20_000)


def test_the_rules_never_change_and_the_stored_sample_opens():
    frozen = "f83cad3db6f8e642d035e137317013fd9e7db31b4b3a35af6aade1b8a673601f"
    assert load_game(NARROW).fingerprint == frozen
    assert load_solution(SAMPLES / "holdem-v1.solution").game.fingerprint == frozen
    found = verify(SAMPLES / "holdem-v1.solution")
    assert (found.verdict, found.lower, found.upper) == ("holds", -12.5, -12.5)


def test_a_users_stored_game_with_cards_opens():
    stored = load_solution(SAMPLES / "cards-v1.solution")
    assert (
        stored.game.fingerprint
        == "f659bd523c6c0908f265ac7adf10b098a970f361b4c4aec6df2f24a13d001f12"
    )
    assert verify(SAMPLES / "cards-v1.solution").verdict == "holds"
    assert solve(stored.game, exact=True).exact == stored.exact == Fraction(13, 154)
