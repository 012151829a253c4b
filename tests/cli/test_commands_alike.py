"""A flag means the same for a game, a saved solution and a saved match, and no result is lost."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from nashcheck.compare import evaluate
from nashcheck.compare.exploit import lock_effects
from nashcheck.games import load_game
from nashcheck.solvers import Solution, load_solution
from nashcheck.solvers.run.settings import Settings

SAMPLES = Path(__file__).parents[1] / "samples"
MATCH = ("match", 1, 1, "--sides", 2, "-s", "highs")


def test_a_saved_solution_that_misses_the_gap_asked_for_is_shown_with_exit_code_3(cli, tmp_path):
    evaluate("rps", ([1, 0, 0], None)).best_response(1).save(saved := tmp_path / "rock.solution")
    assert cli("show", saved).code == cli("show", saved, "--gap", 2.5).code == 0
    shown = cli("show", saved, "--gap", 0.1)
    assert (shown.code, "short of 0.1" in shown.err, "rock" in shown.out) == (3, True, True)


def test_a_saved_match_is_held_to_the_gap_asked_for(cli, tmp_path):
    cli(*MATCH, "--total-time", 1e-9, "--save", tmp_path / "m")
    assert cli("verify", tmp_path / "m").code == 0
    judged = cli("verify", tmp_path / "m", "--gap", 0.01)
    assert (judged.code, "does not meet the target of 0.01" in judged.out) == (1, True)
    assert cli("verify", SAMPLES / "spot-on-v1.match", "--gap", 0).code == 0


@pytest.mark.parametrize("command", ["show", "play"])
def test_a_saved_match_is_not_refined(cli, command):
    refused = cli(command, SAMPLES / "spot-on-v1.match", "--refine", "punish")
    assert (refused.code, "drop --refine" in refused.err) == (2, True)


def test_a_match_is_printed_though_its_report_cannot_be_written(cli, monkeypatch, tmp_path):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("nashcheck.cli.commands.match.write_document", full_disk)
    played = cli(*MATCH, "--report", tmp_path / "match.md")
    assert (played.code, "solved: " in played.out, "Wrote" in played.out) == (2, True, False)


def test_a_search_without_dice_says_that_it_wrote_no_report(cli, tmp_path):
    searched = cli("dice", "--search", "--faces", 2, "--report", tmp_path / "dice.md")
    assert "dice.md was not written" in searched.err


def test_a_locked_run_that_stopped_short_is_not_called_an_equilibrium(cli, tmp_path):
    (tmp_path / "lock.csv").write_text("infoset,action,probability\nQ|bet,fold,1\n")
    spent = cli("solve", "kuhn", "--lock", tmp_path / "lock.csv", "-s", "cfr", "--iterations", 2)
    assert "Without the locks" in spent.out
    assert "new equilibrium" not in spent.out


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("report {}/comparison-v1.json --against {}/spot-on-v1.match", "is a saved match"),
        ("info {}/kuhn-v1.solution", "A saved solution goes to"),
        ("compare suite:papers --lock none.csv", "none.csv"),
    ],
)
def test_what_does_not_fit_a_command_is_named(cli, tmp_path, monkeypatch, command, said):
    monkeypatch.chdir(tmp_path)
    refused = cli(*(word.format(SAMPLES) for word in command.split()))
    assert (refused.code, said in refused.err) == (2, True), refused.err


def test_a_figures_flag_that_does_nothing_gets_a_note(cli, tmp_path):
    flags = ("-o", tmp_path / "a.csv", "--axis", "iterations")
    assert "do not change the figures" in cli("report", SAMPLES / "kuhn-v1.solution", *flags).err


def test_a_flops_exploit_needs_no_memory_for_its_strategy_in_full(monkeypatch):
    before = load_solution(SAMPLES / "flop-v2.solution")
    game = load_game(before.game, lock=({"AcAd|": {"check": 0.25, "bet10": 0.75}}, None))
    unmeasured = Solution(before.game, before.stated_run, before.profile)
    workers = SimpleNamespace(interrupted=False, run=lambda job: unmeasured)
    measured = []
    monkeypatch.setattr("nashcheck.games.public.streets.strategy.free_bytes", lambda: 0)
    monkeypatch.setattr("nashcheck.compare.exploit.guarantee", lambda s: measured.append(s) or 0)
    lock_effects(game, Settings(), 0, workers)
    (unadapted,) = measured
    assert unadapted.mix("AcAd|") == {"check": 0.25, "bet10": 0.75}
    assert unadapted.mix("7c6c|") == before.profile[0].mix("7c6c|")


def test_a_run_that_crashes_before_its_first_answer_keeps_its_seed(cli, tmp_path):
    (tmp_path / "crash.py").write_text("import os\ndef solve(problem, **_): os._exit(3)\n")
    compared = cli("compare", "rps", "-s", tmp_path / "crash.py", "--seed", 5, "--json")
    (run,) = compared.json["games"][0]["runs"]
    assert (run["death"], run["seed"], run["target"]) == ("crashed", 5, 1e-3)
