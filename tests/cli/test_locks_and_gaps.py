"""`--lock` in each command, and verdicts on policies that leave infosets out."""

import json
import re

import pytest

from nashcheck.compare import verify
from nashcheck.compare.workers.pool import Workers
from nashcheck.games import load_game
from nashcheck.solvers import solve

NEVER_BLUFFS = {"J|": {"check": 1}, "Q|": {"check": 1}}
POLAR = 'board = "Ks9d5h2c7d"\npot = 100\nstack = 100\noop = "AA, 33"\nip = "QQ"\nbets = "allin"\n'


@pytest.fixture
def lock(tmp_path):
    (tmp_path / "lock.csv").write_text("infoset,action,probability\nQ|bet,fold,1\n")
    return tmp_path / "lock.csv"


def test_solve_gives_the_new_equilibrium_and_the_exploit(cli, lock, tmp_path):
    """Player 2 folds each queen to a bet. Against his old strategy, jacks then always bluff."""
    found = cli("solve", "kuhn", "--lock", lock, "--exact", "--json", "--save", tmp_path / "a").json
    assert found["locks"]["unlocked"]["value"] == pytest.approx(-1 / 18)
    assert found["locks"]["exploits"] == [{"player": 0, "value": pytest.approx(1 / 9)}]
    assert -1 / 18 < found["value"] <= 1 / 9 + 1e-9
    assert cli("verify", tmp_path / "a").code == 0
    assert cli("verify", "kuhn", "--lock", lock, "--value", found["exact"]).code == 0
    assert cli("verify", "kuhn", "--lock", lock, "--policy", tmp_path / "a").code == 0


def test_other_commands_take_a_lock(cli, lock, tmp_path):
    compared = cli("compare", "kuhn", "--lock", lock, "-s", "glop", "-s", "highs", "-s", "grow")
    assert (compared.code, "grow cannot obey the locks" in compared.out) == (0, True)
    assert "locked at 1 of player 2's infosets" in cli("info", "kuhn", "--lock", lock).out
    cli("export", "kuhn", tmp_path / "a.efg", "--lock", lock)
    locked = cli("solve", "kuhn", "--lock", lock, "--exact", "--json").json["exact"]
    assert str(solve(tmp_path / "a.efg", exact=True).exact) == locked


def test_a_sound_policy_is_not_refuted_by_the_mixes_that_we_fill_in():
    found = verify("kuhn", policy=[NEVER_BLUFFS, None])
    assert (found.verdict, found.least_gap) == ("inconclusive", 0)
    assert verify("rps", policy=[{}, {}]).verdict == "holds"


def test_a_policy_is_refuted_if_no_completion_is_sound():
    found = verify("kuhn", policy=[None, {"Q|bet": {"fold": 1}}])
    assert (found.verdict, found.least_gap) == ("refuted", pytest.approx(1 / 6, abs=2e-3))


@pytest.mark.parametrize("play", ["uniform", "default"])
def test_a_policy_may_ask_for_the_filling(play, tmp_path):
    (tmp_path / "a.csv").write_text(f"player,infoset,action,probability\n0,*,{play},1\n")
    (tmp_path / "a.json").write_text(json.dumps({"missing": play, "players": [NEVER_BLUFFS, None]}))
    for file in ("a.csv", "a.json"):
        assert verify("kuhn", policy=tmp_path / file).verdict == "refuted"


def test_a_bot_or_a_saved_solution_locks_one_player(cli, tmp_path):
    (tmp_path / "bot.py").write_text("def play(batch):\n    return batch.legal / 2\n")
    solve("kuhn", exact=True).save(tmp_path / "a.solution")
    for file, value in (("bot.py:play", "1/2"), ("a.solution", "-1/18")):
        lock = f"{tmp_path / file},player=2"
        assert cli("solve", "kuhn", "--lock", lock, "--exact", "--json").json["exact"] == value


def test_show_gives_the_strategies_of_both_answers(cli, lock):
    def mixes(*flags):
        found = cli("show", "kuhn", "--lock", lock, "--json", *flags).json
        return found["value"], {each["infoset"]: each["mix"] for each in found["infosets"]}

    (_, adapted), (value, exploit) = mixes(), mixes("--exploit")
    assert adapted["Q|bet"] == exploit["Q|bet"] == {"fold": 1}
    assert (value, exploit["J|"]) == (pytest.approx(1 / 9), {"bet": 1})
    assert "no locks to exploit" in cli("show", "kuhn", "--exploit").err


def test_show_marks_what_is_locked(cli, lock, tmp_path):
    def marked(*words):
        return [line for line in cli("show", *words).out.splitlines() if "ocked" in line][1:]

    assert marked("kuhn", "--lock", lock) == ["└─ if bet: fold 100% (locked)"]
    (tmp_path / "a.csv").write_text("infoset,action,probability\n2|,1x1,1\n")
    assert marked("liars-dice:sides=2", "--lock", tmp_path / "a.csv") == ["Locked here: 2."]
    (tmp_path / "a.json").write_text('{"players": [{"": "rock"}, null]}')
    assert marked("rps", "--lock", tmp_path / "a.json") == ["at infoset '' (locked)"]


def test_the_grid_names_locked_cells_and_combos(cli, tmp_path):
    (spot := tmp_path / "a.toml").write_text(
        POLAR.replace("AA", "AA, 44") + '[[locks]]\nrange = "44, 3d3c"\nmix = "allin"'
    )
    assert "\nLocked here: 44; 3d3c.\n" in cli("show", f"holdem:{spot}").out
    assert "Locked here" not in cli("show", f"holdem:{spot}", "--after", "allin").out


def test_show_lists_what_a_lock_has_changed_in_a_range(cli, tmp_path):
    """Queens call half of the time. Once the threes always bluff, they always call."""
    (tmp_path / "a.toml").write_text(POLAR)
    (tmp_path / "b.toml").write_text(POLAR + '[[locks]]\nrange = "33"\nmix = "allin"')
    asked = ("show", f"holdem:{tmp_path / 'b.toml'}", "--against", f"holdem:{tmp_path / 'a.toml'}")
    out = cli(*asked, "--after", "allin").out
    assert re.search(r"\n2 +all\|allin +fold 50% to 0%, call 50% to 100% +-50.0 to 0.0\n", out)
    found = cli(*asked, "--hand", "3d3c", "--json").json["against"]
    assert found["value"] == pytest.approx(25)
    assert [(each["at"], each["moves"]["allin"][1]) for each in found["changes"]] == [("3d3c|", 1)]


def test_show_lists_the_changed_infosets_of_any_game(cli, lock, tmp_path):
    """At equilibrium a queen calls one time in three."""
    out = cli("show", "kuhn", "--lock", lock, "--against", "kuhn", "--player", 2).out
    assert re.search(r"\n2 +Q\|bet +fold 67% to 100%, call 33% to 0%\n", out)
    assert "K|bet" not in out
    dice = "liars-dice:sides=2"
    assert "are the same there" in cli("show", dice, "--against", dice).out
    refused = cli("show", "kuhn", "--against", "leduc")
    assert (refused.code, "differ in more than their locks" in refused.err) == (2, True)


def test_a_saved_solutions_exploit_is_found_to_its_own_target(cli, lock, tmp_path, monkeypatch):
    solve(load_game("kuhn", lock=lock), gap=0.01).save(tmp_path / "a.solution")
    targets, run = [], Workers.run
    monkeypatch.setattr(
        Workers, "run", lambda self, job: targets.append(job.settings.gap) or run(self, job)
    )
    for flags in ((), ("--gap", 0.02)):
        assert cli("show", tmp_path / "a.solution", "--exploit", *flags).code == 0
    assert targets == [0.01, 0.02]
