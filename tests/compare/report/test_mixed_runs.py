"""Runs that were cut short, or made under other conditions, do not spoil the others' figures."""

from dataclasses import replace

from made_results import SERVER, made

from nashcheck.compare import evaluate
from nashcheck.compare.report.curves.final_gaps import ranking_table
from nashcheck.compare.report.curves.sweeps import sweep_plots
from nashcheck.compare.report.run_table import TERMINAL_COLUMNS, run_table
from nashcheck.compare.results.repeats import Repeats
from nashcheck.compare.results.result_set import ResultSet
from nashcheck.compare.results.timing import races
from nashcheck.solvers.run.record import INTERRUPTED, Run
from nashcheck.solvers.run.settings import Settings


def spent(game, solver, gap, iterations=100, **facts):
    run = {"status": "spent", "last_gap": gap, "budget": iterations}
    return made(
        game, solver, (0, gap), run=run, settings=Settings(0, iterations=iterations), **facts
    )


def test_ctrl_c_among_the_repeats_leaves_the_finished_ones_in_the_table():
    cut_short = made(bounds=(0, 1), seconds=0.1, run={"status": "stopped", "reason": INTERRUPTED})
    runs = [made(seconds=4).run, cut_short.run, Run("a", status="skipped", reason=INTERRUPTED)]
    rows = [Repeats("a", runs), Repeats("a", runs[:1]), Repeats("a", runs[1:2])]
    interrupted, whole, only_cut_short = run_table(rows, TERMINAL_COLUMNS).cells()
    assert interrupted == whole
    assert only_cut_short[1].text == "stopped"


def test_a_budget_is_ranked_whichever_machine_spent_it():
    results = [spent("g", "a", 0.1), spent("g", "b", 0.4, machine=SERVER)]
    results += [spent("h", "a", 0.4), spent("h", "b", 0.1, alone=False), spent("h", "b", 0.1)]
    table = ranking_table(ResultSet.of_results(results))
    assert table.columns == ["game", "a", "b"]
    assert [round(cell.number, 9) for cell in table.rows[-1][1:]] == [0.2, 0.2]


def test_a_sweep_is_one_line_for_each_budget_whatever_ran_beside_it():
    results = [
        spent("g", f"a:step={step}", step / budget, budget, alone=step == 1)
        for step in (1, 2, 4)
        for budget in (10, 100)
    ]
    (plots,) = sweep_plots(ResultSet.of_results(results))
    lines = {name: line.y.tolist() for name, line in plots.panels["g"].items()}
    assert lines == {"a (iterations=10)": [0.1, 0.2, 0.4], "a (iterations=100)": [0.01, 0.02, 0.04]}


def test_a_run_that_ctrl_c_cut_short_has_lost_no_race():
    cut_short = made(solver="b", seconds=0.1, run={"status": "stopped", "reason": INTERRUPTED})
    (race,) = races(ResultSet.of_results([made(seconds=3), made(solver="b", seconds=2), cut_short]))
    assert race.time_to_target("g", "b") == 2


def test_a_value_whose_search_lags_is_shown_as_an_interval():
    found = replace(evaluate("rps", [1 / 3] * 3), value_bounds=(-0.25, 0.5))
    assert "[-0.25, 0.5" in found._repr_html_()
