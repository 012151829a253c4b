import re
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from random_games import RandomGame, infosets_of
from sparse_strategies import sparse_strategy
from uniform import uniform_profile

from nashcheck.compare.showing import strategy_tree
from nashcheck.compare.workers.pool import Workers
from nashcheck.games import load_game
from nashcheck.games.forms import form_of
from nashcheck.referee import measure
from nashcheck.solvers import Solution, solve
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.run.record import TIME_LIMIT, Run
from nashcheck.solvers.stored import cache
from nashcheck.solvers.stored.resuming import Resumed
from nashcheck.solvers.stored.saving import Saver
from nashcheck.support.cache_folder import cache_folder

DICE = "liars-dice:2v1,sides=3"


@pytest.fixture(autouse=True)
def jobs(monkeypatch, tmp_path):
    """Jobs run in this process, for speed, and are listed. Each test has its own cache."""
    monkeypatch.setenv("NASHCHECK_CACHE_DIR", str(tmp_path / "cache"))
    listed = []

    def run_job(workers, job):
        listed.append(job)
        resume = Resumed.from_file(job.resume, job.game) if job.resume else None
        solution = Driver(job.game, job.solver, job.settings, resume).run()
        if job.save and solution.profile:
            Saver(job.save, job.game).save(solution.run, solution.profile)
        return solution

    monkeypatch.setattr(Workers, "run", run_job)
    return listed


def saved(tmp_path, solution):
    solution.save(path := tmp_path / "some.solution")
    return path


def test_kuhns_unique_second_strategy(cli):
    out = cli("show", "kuhn", "--player", 2, "--hand", "q", "--exact").out
    assert "value -1/18 to player 1, proved" in out
    assert out.endswith(
        "holding Q\n├─ if check: check 100%\n└─ if bet: fold 66.7% (2/3), call 33.3% (1/3)\n"
    )


@pytest.mark.parametrize("source", ["kuhn", "liars-dice:sides=2", RandomGame(1), RandomGame(5)])
def test_the_uncut_tree_holds_every_infoset_once(cli, tmp_path, source):
    solution = solve(source)
    shown = cli("show", saved(tmp_path, solution), "--min-prob", 0, "--depth", 9, "--json").json
    assert shown["complete"]
    for player, infosets in enumerate(infosets_of(solution.game)):
        own = [row for row in shown["infosets"] if row["player"] == player]
        assert sorted(row["infoset"] for row in own) == sorted(infosets)
        for row in own:
            assert row.get("solved_here") or row["mix"] == solution.policy(player, row["infoset"])
            assert list(row["worths"].values()) == sorted(row["worths"].values(), reverse=True)


def test_a_mistake_gets_real_advice_and_the_stored_filler_is_kept(cli, tmp_path):
    game = load_game("liars-dice:2v1,sides=3,rule=perudo")
    calling = tuple(form_of(game).strategy_from_mixes(p, {}, sparse=True) for p in (0, 1))
    path = saved(tmp_path, Solution(game, Run("made up").with_bounds(measure(calling)), calling))
    flags = path, "--hand", "3,3", "--after", "1x2 one trey"
    shown = cli("show", *flags, "--json").json
    first = shown["infosets"][0]
    assert (first["solved_here"], "call" in first["mix"], "random" in shown["beliefs"]) == (
        True,
        False,
        True,
    )
    assert (next(iter(first["worths"])), first["worths"]["call"]) == ("3x3", pytest.approx(-1))
    assert re.search(r"Solved here.*\n3x3 .*\ncall +0% +-1.000", cli("show", *flags).out, re.DOTALL)
    assert cli("show", *flags, "--json", "--as-stored").json["infosets"][0]["mix"] == {"call": "1"}


def test_a_tree_names_the_lines_that_it_had_no_time_for(cli, monkeypatch):
    monkeypatch.setattr(strategy_tree, "_SECONDS", 0)
    assert "if check, bet: not solved yet" in cli("show", "kuhn", "--player", 2).out
    shown = cli("show", "kuhn", "--player", 1, "--json").json
    assert (len(shown["infosets"]), shown["complete"]) == (3, False)
    assert cli("show", "kuhn", "--player", 1, "--json", "--depth", 2).json["complete"]


def test_a_round_of_a_saved_match(cli, tmp_path):
    match = Path(__file__).parents[1] / "samples" / "spot-on-v1.match"
    stated = cli("verify", match, "--json").json
    shown = cli("show", match, "--json", "--depth", 1, "--player", 1).json
    assert (1 + shown["value"]) / 2 == pytest.approx(stated["lower"], abs=1e-3)
    last = cli("show", match, "--dice-left", "1v1", "--after", "1 ace", "--hand", 1)
    assert (last.code, "1v1" in last.out, "Player 2's move after 1x1" in last.out) == (
        0,
        True,
        True,
    )
    assert "has no round '9v1'" in cli("show", match, "--dice-left", "9v1").err


def test_cuts(cli):
    def shown(*flags):
        rows = cli("show", "leduc", "--player", 1, "--json", *flags).json["infosets"]
        return {row["infoset"]: row["mix"] for row in rows}

    assert list(shown("--depth", 1)) == [
        f"{card}|" for card in ("Js", "Jh", "Qs", "Qh", "Ks", "Kh")
    ]
    after = shown("--hand", "Ks", "--after", "bet call", "--depth", 1)
    assert list(after) == [f"Ks|bet call {card}" for card in ("Js", "Jh", "Qs", "Qh", "Kh")]
    assert min(p for mix in shown("--min-prob", 0.4).values() for p in mix.values()) >= 0.4
    assert "goes on past --depth 1" in cli("show", "leduc", "--depth", 1).out


def test_a_history_in_a_tree(cli):
    out = cli("show", "rps", "--after", "rock", "--json").json
    assert [(row["player"], len(row["mix"])) for row in out["infosets"]] == [(1, 3)]


@pytest.mark.parametrize(("after", "player"), [("", 0), ("1x2", 1), ("1x3 2x1", 0)])
def test_the_heat_map_holds_the_policy(cli, tmp_path, after, player):
    solution = solve(DICE)
    lines = cli("show", saved(tmp_path, solution), "--after", after, "--as-stored").out.splitlines()
    moves = lines[3].split()
    rows = [line.split()[-len(moves) - 1 :] for line in lines if line[:1] in tuple("⚀⚁⚂")]
    assert len(rows) == (6, 3)[player]
    for hand, *cells in rows:
        mix = solution.policy(player, f"{hand.rstrip('*')}|{after}")
        percents = [0 if cell == "." else int(cell) for cell in cells]
        assert percents == pytest.approx([100 * mix[move] for move in moves], abs=1)


def test_pictures(cli, tmp_path):
    terminal = cli("show", DICE, "--picture", tmp_path / "open.svg").out
    texts = [e.text for e in ElementTree.parse(tmp_path / "open.svg").iterfind(".//{*}text")]
    assert "Player 1's opening" in texts
    cells = re.findall(r"(?<=  )\d+(?= )", terminal)
    assert cells
    assert "|".join(cells) in "|".join(texts)
    assert cli("show", DICE, "--after", "two 2s", "--picture", tmp_path / "reply.png").code == 0
    assert (tmp_path / "reply.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_sparse_strategy_of_a_huge_game(cli, tmp_path):
    game = load_game("liars-dice:3v3")
    profile = tuple(sparse_strategy(game, player, seed=2) for player in (0, 1))
    false_figures = Run(
        "made up", value=0, lower=0, upper=0, gap=0, exploitability=0, exact=Fraction(0)
    )
    path = saved(tmp_path, Solution(game, false_figures, profile))
    assert cli("show", path, "--hand", "5 3 3").out.count("⚂ ⚂ ⚄ 3,3,5") == 2
    shown = cli("show", path, "--json", "--depth", 1, "--player", 1).json
    assert (shown["gap"], shown["exact"]) == (measure(profile).gap, None)


def test_kuhns_ranges(cli):
    """Kuhn's family: bet the jack with any chance up to 1/3, and the king three times as often."""
    rows = cli("show", "kuhn", "--ranges", "--json").json["ranges"]
    bets = {
        row["infoset"]: (row["least"], row["greatest"]) for row in rows if row["action"] == "bet"
    }
    assert bets == {"J|": ("0", "1/3"), "Q|": ("0", "0"), "K|": ("0", "1")}
    assert "Played nowhere: bet." in cli("show", "kuhn", "--ranges", "--hand", "Q").out


def test_a_game_is_solved_once(cli, jobs):
    game = "liars-dice:sides=3"
    first = cli("show", game).out
    assert cli("show", "liars-dice:1v1,rule=normal,sides=3").out == first
    assert len(jobs) == 1
    for _ in range(2):
        assert "refined: punish" in cli("show", game, "--refine", "punish").out
    assert (cli("show", game).out, len(jobs)) == (first, 2)
    cli("show", game, "--no-cache")
    assert len(jobs) == 3


def test_a_run_that_used_its_time_is_not_repeated(cli, jobs):
    game = load_game("kuhn")
    run = Run(
        "auto",
        reason=TIME_LIMIT,
        value=0,
        lower=0,
        upper=0,
        gap=0,
        exploitability=0,
        seconds={"build": 0, "solve": 60, "check": 0},
    )
    cache_folder().mkdir()
    cache.Cache(cache_folder(), game, "auto").put(
        "plain", Solution(game, run, uniform_profile(game))
    )
    outcome = cli("show", "kuhn")
    assert (outcome.code, jobs) == (0, [])
    assert "short of 1e-06" in outcome.err
    assert cli("show", "kuhn", "--gap", 1e-6).code == 3
    assert cli("show", "kuhn", "--time-limit", "5m", "--json").json["gap"] <= 1e-6
    assert jobs[0].resume


def test_a_damaged_or_unwritable_cache_does_no_harm(cli, jobs, tmp_path, monkeypatch):
    first = cli("show", "kuhn").out
    (entry,) = cache_folder().glob("*.solution")
    entry.write_bytes(entry.read_bytes()[:200])
    assert cli("show", "kuhn").out == first
    solve("rps").save(entry, force=True)
    assert (cli("show", "kuhn").out, len(jobs)) == (first, 3)
    monkeypatch.setenv("NASHCHECK_CACHE_DIR", str(entry / "under a file"))
    outcome = cli("show", "kuhn")
    assert outcome.out == first
    assert "nothing is kept" in outcome.err


def test_a_full_cache_drops_only_its_own_old_entries(cli, monkeypatch):
    cli("show", "kuhn")
    (old,) = cache_folder().iterdir()
    (foreign := cache_folder() / "my-own.solution").write_text("kept")
    monkeypatch.setattr(cache, "MAX_BYTES", 1)
    cli("show", "rps")
    assert (old.exists(), foreign.exists()) == (False, True)
    assert len(list(cache_folder().iterdir())) == 2


def test_a_refinement_that_fails_is_not_claimed(cli):
    outcome = cli("show", "kuhn", "--refine", "punish", "--gap", 0)
    assert outcome.code == 3
    assert "refined" not in outcome.out


@pytest.mark.parametrize(
    "arguments",
    [
        (DICE, "--hand", "4,4"),
        (DICE, "--hand", "3", "--player", 1),
        (DICE, "--after", "2x2 1x1"),
        (DICE, "--after", "nonsense"),
        (DICE, "--picture", "table.gif"),
        (DICE, "--picture", "no/such/folder.svg"),
        (DICE, "--after", "1x1 liar", "--picture", "table.svg"),
        (DICE, "--min-prob", "nan"),
        (DICE, "--dice-left", "1v1"),
        (DICE, "--ranges", "--after", "1x1"),
        ("openspiel:leduc_poker", "--picture", "too-large.svg"),
        ("rps", "--after", "lizard"),
        ("liars-dice:3v3", "--ranges"),
        ("missing.solution",),
    ],
)
def test_bad_flags_are_refused_before_solving(cli, jobs, arguments):
    assert (cli("show", *arguments).code, jobs) == (2, [])


def test_a_hand_of_the_player_who_waits_is_pointed_out(cli):
    asked = ("show", DICE, "--after", "1x2", "--depth", 1, "--as-stored", "--hand")
    assert "player 2 is to move, but only player 1 can hold 1,3" in cli(*asked, "1,3").err
    assert cli(*asked, "3").err == cli(*asked, "1,3", "--player", 1).err == ""


def test_a_move_whose_replies_had_no_time_takes_one_line(cli, monkeypatch):
    monkeypatch.setattr(strategy_tree, "_SECONDS", 0)
    assert "check 100%, with the replies not solved yet\n" in cli("show", "kuhn", "--hand", "Q").out
