import io
import re
import sys

import pytest

from nashcheck.compare.showing import playing
from nashcheck.games import Decision, Terminal, load_game
from nashcheck.games.forms import form_of
from nashcheck.solvers import Answer, solve


@pytest.fixture(scope="module")
def dice(tmp_path_factory):
    path = tmp_path_factory.mktemp("play") / "dice.solution"
    solve("liars-dice:sides=3").save(path)
    return path


@pytest.fixture
def play(cli, monkeypatch):
    def run(typed, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        outcome = cli("play", *arguments)
        assert outcome.code == 0, outcome.err
        return outcome.out

    return run


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a POSIX terminal")
def test_a_whole_game_through_a_real_terminal(monkeypatch):
    import pexpect

    monkeypatch.setenv("PYTHONUTF8", "1")
    monkeypatch.setenv("NO_COLOR", "1")
    arguments = ["-m", "nashcheck.cli", "play", "liars-dice:sides=3", "--seed", "5"]
    child = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=120)
    child.expect("The program plays a (quasi-perfect strategy|strategy refined)")
    child.expect(r"You hold [⚀⚁⚂] (\d)")
    mine = child.match[1]
    for typed, answer in [("liar", "no bid to call"), ("2 7s", "cannot be bid"), ("hint", "worth")]:
        child.expect("Your move")
        child.sendline(typed)
        child.expect(answer)
    child.expect("Your move")
    child.sendline("two 3s")
    child.expect(r"Program: call\s+The program held . (\d)")
    child.expect("You win 1" if mine == child.match[1] == "3" else "You lose 1")
    child.expect(r"in 1 round.*value to you is -0.111")
    child.expect("Your move")
    child.sendeof()
    child.expect("Final score")
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0


def test_the_score_follows_the_dice(play, dice):
    out = play("2x3\n" * 40, dice, "--seed", 1)
    deals = re.findall(r"You hold . (\d).*?program held . (\d).*?You (win|lose)", out, re.DOTALL)
    assert len(deals) == 40
    assert all((result == "win") == (mine == theirs == "3") for mine, theirs, result in deals)
    total = sum(1 if result == "win" else -1 for *_, result in deals)
    assert f"Final score: {total:+} in 40 rounds" in out
    assert "plain, unrefined" in out


def test_a_seed_repeats_a_session(play, dice):
    first, again, other = (play("liar\n" * 12, dice, "--seat", 2, "--seed", s) for s in (1, 1, 2))
    assert first == again
    assert re.findall("You hold.*", first) != re.findall("You hold.*", other)
    assert "value to you is +0.111" in first


def test_the_payoff_of_a_profile_that_is_no_equilibrium_is_not_called_the_value(play, tmp_path):
    def rock_against_paper(problem, **options):
        (first,), (second,) = (each.names for each in problem.tree.infosets)
        return Answer(({first: {"rock": 1}}, {second: {"paper": 1}}))

    solve("rps", rock_against_paper).save(tmp_path / "poor.solution")
    out = play("rock\n", tmp_path / "poor.solution")
    assert "no equilibrium. Player 1 gets -1 when they meet" in out
    assert "value to you lies in [-1.0, 1.0]" in out
    assert "value to you is" not in out


def test_the_program_is_told_only_its_own_hand(play, dice, monkeypatch):
    told, move = [], playing.Bot.move
    monkeypatch.setattr(playing.Bot, "move", lambda bot, name: told.append(name) or move(bot, name))
    out = play("2x3\n" * 10, dice, "--seed", 1)
    assert told == [f"{hand}|2x3" for hand in re.findall(r"program held . (\d)", out)]


def test_a_hint_gives_the_mix_and_the_worths(play, dice):
    out = play("hint\n", dice, "--seed", 1)
    # The top bid can only be called, and is true only if both hold a 3.
    worth = "-0.333" if re.search("You hold . 3", out) else "-1.000"
    assert re.search(rf"2x3 +[\d.]+% +{worth}", out)
    assert sum(map(float, re.findall(r"([\d.]+)%", out))) == pytest.approx(100, abs=0.3)


def test_the_program_never_calls_what_its_own_die_shows(play, tmp_path):
    game = load_game("liars-dice:sides=2")
    calling = tuple(form_of(game).strategy_from_mixes(p, {}, sparse=True) for p in (0, 1))
    solve(game, lambda problem, **options: Answer(calling)).save(
        path := tmp_path / "calls.solution"
    )
    blunder = r"Program: call\nThe program held . 1"
    assert not re.search(blunder, play("1x1\nliar\n" * 20, path, "--seed", 1))
    assert re.search(blunder, play("1x1\n" * 20, path, "--seed", 1, "--as-stored"))


def test_mistyped_moves_are_asked_again(play, dice):
    out = play("what\n\n1x1 1x2\n0x1\nquit\n2x3\n", dice)
    assert out.count("Your move") == 5
    assert "No round was finished" in out


def test_a_hidden_move_stays_hidden(play, tmp_path):
    solve("rps").save(tmp_path / "rps.solution")
    out = play("R\n#2\nscissors\n", tmp_path / "rps.solution", "--seat", 2, "--rounds", 3)
    assert out.count("So far: program: (hidden)") == 3
    assert re.findall(r"you: (\w+)", out) == ["rock", "paper", "scissors"]


class Solitaire:
    start = 0

    def node(self, state):
        return Terminal(1) if state else Decision(0, "[red]\x1b[2J", {"quit": 1})


def test_odd_games(play, tmp_path):
    solve(load_game(Solitaire())).save(path := tmp_path / "odd.solution")
    out = play("quit\nq\n", path)
    assert "[red]" in out
    assert "\x1b" not in out
    assert "+1 in 1 round" in out
    assert "no move in 25 rounds" in play("", path, "--seat", 2)
