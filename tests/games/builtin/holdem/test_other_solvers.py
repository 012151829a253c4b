"""Scripts and dumps of TexasSolver, and trees of PioSOLVER."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from known import SHARED, needs_shared

from nashcheck.compare import evaluate
from nashcheck.games import InputError, load_game
from nashcheck.games.builtin.holdem.cards import DECK
from nashcheck.solvers import solve

SAMPLES = Path(__file__).parents[3] / "samples"
THEIRS = SHARED / "poker-solvers"
SCRIPT = """set_pot 50
set_effective_stack 200
set_board Qs,Jh,2h,9h,8s
set_range_oop AKs,77:0.005
set_range_ip 66
set_bet_sizes oop,river,bet,50
set_bet_sizes oop,river,raise,60
set_bet_sizes ip,river,raise,10,60
"""
PIO = """#Type#NoLimit
#Range0#AKs
#Range1#66
#Board#Qs Jh 2h 9h
#Pot#40
#EffectiveStacks#230
#TurnConfig.BetSize#30,60
#TurnConfig.RaiseSize#3x
#TurnConfigIP.BetSize#30
#TurnConfigIP.RaiseSize#40
"""


@pytest.fixture
def spot(tmp_path):
    def load(text):
        (tmp_path / "spot.txt").write_text(text)
        return load_game(f"holdem:{tmp_path / 'spot.txt'}")

    return load


@pytest.mark.parametrize(
    ("file", "value"), [("solver-script", Fraction(-20, 9)), ("tree-config", 0)]
)
def test_the_values_of_two_small_files(file, value):
    assert solve(f"holdem:{SAMPLES / file}.txt", exact=True).exact == value


@pytest.mark.parametrize(
    ("text", "after", "expected"),
    [
        (SCRIPT, "check", "check"),
        (SCRIPT, "bet25", "fold call raise85"),  # A raise to 35 is under the minimum.
        (SCRIPT, "bet25 raise85", "fold call allin"),
        (SCRIPT + "set_raise_limit 2", "bet25 raise85", "fold call"),
        (SCRIPT + "set_allin_threshold 0.48", "bet25", "fold call allin"),  # 110 is over 108.
        (SCRIPT + "set_allin_threshold 0.49", "bet25", "fold call raise85"),
        (SCRIPT.replace("200", "49") + "set_allin_threshold 1", "bet25", "fold call"),
        (PIO, "bet12 raise38", "fold call raise90"),
        (PIO + "#TurnConfigIP.Dont3bet#True", "check bet12 raise36", "fold call"),
        (PIO + "#AllinThreshold#39", "bet12 raise38", "fold call allin"),
        (
            PIO + "#RiverConfig.BetSize#50\n#RiverConfig.AddAllin#True",
            "check bet12 call 3c",
            "check",
        ),
        (PIO + "#TurnConfig.AddAllin#True", "", "check bet12 bet24 allin"),
        (
            PIO + "#TurnConfig.AddAllin#True\n#AddAllinOnlyIfLessThanThisTimesThePot#500",
            "",
            "check bet12 bet24",
        ),
        (PIO + "#ForceOOPBet#False\nadd_line 0 10 10 30 230", "check bet10 call 3c", "check bet20"),
    ],
)
def test_each_program_has_its_own_tree(spot, text, after, expected):
    assert " ".join(spot(text).graph.labels_after(after.split())) == expected


def test_commands_may_repeat_the_settings(spot):
    text = PIO.replace("AKs", "2d2c:0.333")
    again = (
        "set_board QsJh2h9h\nset_pot 0 0 40\nset_eff_stack 230\nset_range OOP 0.33" + " 0" * 1325
    )
    assert spot(text + again).fingerprint == spot(text).fingerprint


@pytest.mark.parametrize("file", ["solver-script.txt", "tree-config.txt"])
def test_a_script_without_its_prefix_is_told_of_it(file):
    with pytest.raises(InputError, match=f"is named holdem:.*{file}"):
        load_game(SAMPLES / file)


def test_the_lightest_hands_of_a_script_are_dropped(spot):
    assert set(spot(SCRIPT).spot.ranges[0]) == {"AsKs", "AhKh", "AdKd", "AcKc"}


def test_a_range_may_be_a_weight_for_each_combo(spot):
    game = spot(PIO.replace("AKs", " ".join(["1", "0", "0", "0.5", *["0"] * 1321, "0.25"])))
    assert game.spot.ranges[0] == {"2d2c": 1, "2s2c": 0.5, "AsAh": 0.25}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SCRIPT + "set_rake 5", "line 9: unknown command 'set_rake'"),
        (SCRIPT + "build_tree\nset_raise_limit 2", "line 10: set_raise_limit follows build_tree"),
        (SCRIPT + "start_solve\nset_board As,Ks,2d", "second spot"),
        (SCRIPT + "set_pot 60", "set the pot first"),
        (SCRIPT + "set_bet_sizes oop,river,bet,2.5x", "'2.5x' is no number"),
        (SCRIPT.replace("set_range_ip 66", ""), "lacks set_range_ip"),
        (PIO + "#ForceOOPBet#True", "line 11: .* the setting ForceOOPBet"),
        (PIO + "#RemovedLines#0 12", "the setting RemovedLines"),
        (PIO + "#CapEnabled#True\n#Cap#3", "the setting CapEnabled"),
        (PIO + "#Rake.Enabled#True\n#Rake.Fraction#0.05", "Rake.Fraction: .* no constant sum"),
        (PIO + "#ICM.Enabled#True", "ICM.Enabled"),
        (PIO + "#Pot#50", "Pot is given twice"),
        (PIO.replace("AKs", "1 0 0.5"), "3 weights, not 1,326"),
        (PIO + "set_board AsKs2d9h", "line 11: set_board: it differs from .* line 4"),
        (PIO + "set_pot 0 0 50", "set_pot: it differs from .* line 5"),
        (PIO + "set_eff_stack 100", "set_eff_stack: it differs"),
        (PIO + "set_range IP" + " 1" * 1326, "set_range: it differs from .* line 3"),
        (PIO + "add_line 0 500", "line 11: add_line: 500 is more than the stack"),
        ('{"node_type": "action_node"}', "is a dump"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(spot, text, message):
    with pytest.raises(InputError, match=message):
        spot(text)


def dumped(solution, is_total, history=(), own=0, facing=0, left=200):
    """The strategies as TexasSolver would write them. None at an ending."""
    graph = solution.game.graph
    labels, player = graph.labels_after(history), graph.mover_after(history)
    if player is None:
        cards = {c: dumped(solution, is_total, (*history, c), left=left) for c in labels}
        return {"node_type": "chance_node", "dealcards": cards} if any(cards.values()) else None
    children, names = {}, []
    for label in labels:
        total = left if label == "allin" else int(label.strip("abcdefhiklorst") or 0)
        amount = total if is_total else total - own
        names.append(f"{'RAISE' if facing else 'BET'} {amount:f}" if total else label.upper())
        state = (facing, total, left) if total else (0, 0, left - facing)
        if child := dumped(solution, is_total, (*history, label), *state):
            children[names[-1]] = child
    mixes = {
        hand[2:] + hand[:2]: [*solution.policy(player, f"{hand}|{' '.join(history)}").values()][
            ::-1
        ]
        for hand in solution.game.names_of_hands(player)
        if {hand[:2], hand[2:]}.isdisjoint(set(DECK) & set(history))
    }
    node = {"node_type": "action_node", "player": 1 - player, "actions": names}
    return node | {"childrens": children, "strategy": {"actions": names[::-1], "strategy": mixes}}


@pytest.fixture(scope="module")
def turn():
    spot = "holdem:board=Qs9h2h8s,pot=50,stack=200,oop=AhKh,7s7d,ip=QdJd,bets=none,raises=none"
    return solve(f"{spot},turn_bets=50%,turn_raises=min,max_raises=2,ip_river_bets=allin", "highs")


@pytest.mark.parametrize("is_total", [True, False])
def test_a_dump_is_read_with_either_meaning_of_a_raise(turn, is_total, tmp_path):
    (tmp_path / "dump.json").write_text(json.dumps(dumped(turn, is_total)))
    found = evaluate(turn.game, tmp_path / "dump.json")
    assert (found.lower, found.upper) == pytest.approx((turn.lower, turn.upper))


def test_a_dump_brings_its_own_tree(turn):
    found = evaluate(turn.game.name.replace("ip_river_bets", "oop_river_bets"), dumped(turn, True))
    assert (found.lower, found.upper) == pytest.approx((turn.lower, turn.upper))


def test_a_dump_that_memory_cannot_hold_is_refused_at_once(turn, monkeypatch):
    monkeypatch.setattr("nashcheck.games.builtin.holdem.dump.free_bytes", lambda: 100)
    with pytest.raises(InputError, match="to judge the dump takes about"):
        evaluate(turn.game, dumped(turn, True))


def test_a_damaged_dump_is_refused(turn):
    def refused(change, message, game=turn.game):
        change(dump := dumped(turn, True))
        with pytest.raises(InputError, match=message):
            evaluate(game, dump)

    def deal(dump):
        return dump["childrens"]["CHECK"]["childrens"]["CHECK"]

    refused(lambda d: deal(d).pop("dealcards"), "lacks the river.*set_dump_rounds 2")
    refused(lambda d: deal(d)["dealcards"].pop("3c"), "after 'check check 3c', .* has no mix")
    refused(lambda d: d["strategy"]["strategy"].pop("KhAh"), "at the start, AhKh has no mix")
    refused(lambda d: d["strategy"]["strategy"].update(KhAh=[1, 1]), "no distribution")
    refused(lambda d: d["strategy"]["strategy"].update(KhAh=[1e308] * 2), "no distribution")
    refused(lambda d: d["strategy"]["strategy"].update(AhKh=[1, 0]), "'AhKh' two mixes")
    refused(lambda d: d["strategy"]["strategy"].update(AsAd=[1, 0]), "not in player 1's range")
    refused(lambda d: d.update(actions=7), "no whole dump")
    refused(lambda d: None, "does not fit the spot", turn.game.name.replace("200", "150"))


@needs_shared
def test_a_real_dump_has_the_bounds_of_a_program_written_apart(cli):
    command = [
        "verify",
        f"holdem:{THEIRS}/river-script.txt",
        "--policy",
        THEIRS / "river-dump.json",
    ]
    found = cli(*command, "--json").json
    assert (found["lower"], found["upper"]) == pytest.approx((-2.286996, -1.944874), abs=1e-6)
    assert found["verdict"] == "holds"
    assert [each["missing"] for each in found["strategies"]] == [0, 0]


@needs_shared
@pytest.mark.slow
def test_the_value_of_a_real_flop_fits_pios_own_log():
    found = solve(f"holdem:{THEIRS}/flop-pio.txt", gap=0.15)
    assert max(found.lower, 0.338) <= min(found.upper, 0.396)
