"""Figures, frames and files of runs under a budget."""

import json
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.legend import Legend

from nashcheck.cli import main
from nashcheck.compare import compare, load_results
from nashcheck.compare.report.figures import gap_figure
from nashcheck.compare.study.ranges import expand
from nashcheck.games import InputError
from nashcheck.solvers import Answer
from nashcheck.solvers.run.budget import checkpoints


@pytest.fixture(scope="module")
def swings():
    def swinging(problem, *, gap, time_limit):
        done, good = 0, False
        while done < problem.iterations:
            done, good = problem.next_checkpoint(done), not good
            rock = 0.34 + 0.01 * problem.seed if good else 0.9
            plan = [1, rock, (1 - rock) / 2, (1 - rock) / 2]
            yield Answer((plan, plan), iterations=done)

    return compare("rps", swinging, iterations=40, seeds=3)


def test_a_solver_that_oscillates_does_so_in_the_plots(swings):
    [line] = swings.figure().axes[0].lines
    assert tuple(line.get_xdata()) == checkpoints(40)
    by_time = gap_figure({"swinging": swings.result_set.results[0]}, []).axes[0].lines[0]
    for drawn in (line, by_time):
        steps = np.sign(np.diff(drawn.get_ydata()))
        assert np.all(steps[1:] == -steps[:-1])


def test_seeds_give_a_median_and_a_band(swings):
    axes, curves = swings.figure().axes[0], swings.curves()
    assert list(curves) == [
        "game",
        "solver",
        "seed",
        "iteration",
        "seconds",
        "gap",
        "exploitability",
        "nodes_touched",
        "cpu_seconds",
    ]
    first = curves[curves.iteration == 1]
    assert list(first.seed) == [0, 1, 2]
    assert list(first.exploitability) == pytest.approx([0.01, 0.025, 0.04])
    assert axes.lines[0].get_ydata()[0] == pytest.approx(0.025)
    assert axes.collections[0].get_paths()[0].vertices[:, 1].min() == pytest.approx(0.01)
    assert list(swings.to_frame().iterations) == [40] * 3


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_report_includes_its_figure(swings, tmp_path):
    swings.report(tmp_path / "my report.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
        r'\input{"my report"}\end{document}'
    )
    subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path, check=True)
    assert "my-report-figures/curves.pdf" in (tmp_path / "paper.log").read_text(errors="replace")


def test_the_command_writes_every_file_and_ranks_by_the_final_gap(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    solvers = "-s cfr:rule=cfr,label=Plain -s cfr:rule=dcfr,label=glop"
    files = "--report f.pdf --report f.svg --report f.md --curves f.csv"
    assert main(f"compare kuhn --iterations 200 {solvers} {files} --json".split()) == 0
    assert json.loads(capsys.readouterr().out)["verdict"] == "measured"
    assert (tmp_path / "f.pdf").read_bytes().startswith(b"%PDF")
    assert ">Plain<" in (tmp_path / "f.svg").read_text()
    assert "| game | glop | Plain |" in (tmp_path / "f.md").read_text()
    assert len((tmp_path / "f.csv").read_text().splitlines()) == 1 + 2 * len(checkpoints(200))


@pytest.mark.slow
def test_a_study_plots_against_the_option_that_it_varies(tmp_path):
    study = tmp_path / "s.toml"
    study.write_text('games = "kuhn:cards={3..7..2}"\nsolvers = "cfr"\niterations = 30')
    assert main(["study", str(study), "--report", str(tmp_path / "s.md")]) == 0
    assert (tmp_path / "s-figures/value-against-cards.svg").exists()
    results = load_results(tmp_path / "s.jsonl")
    [line] = results.figure().axes[0].lines
    assert list(line.get_xdata()) == [3, 5, 7]
    assert list(line.get_ydata()) == list(results.to_frame().last_gap)


def test_a_labelled_range_is_one_line_beside_a_level_baseline(tmp_path):
    study = tmp_path / "s.toml"
    solvers = ["cfr:rule=dcfr,gamma={0..3..1.5},label=Ours", "cfr:rule=cfr+,label=CFR+"]
    study.write_text(f'games = "kuhn"\nsolvers = {solvers}\niterations = 30')
    assert main(["study", str(study)]) == 0
    results = load_results(tmp_path / "s.jsonl")
    gaps, figure = results.to_frame().set_index("solver").last_gap, results.figure()
    swept, level = figure.axes[0].lines
    assert [text.get_text() for text in figure.legends[0].texts] == ["Ours", "CFR+"]
    assert list(swept.get_ydata()) == [gaps[f"Ours:gamma={each}"] for each in (0, 1.5, 3)]
    assert level.get_xydata().tolist() == [[0, gaps["CFR+"]], [3, gaps["CFR+"]]]


def test_a_short_curve_fills_its_axis():
    low, high = compare("kuhn", "cfr", iterations=10).figure().axes[0].get_xlim()
    assert 0.5 < low < 1 < 10 < high < 20


def test_the_published_figure_has_a_panel_for_each_game(request):
    results = load_results(request.config.rootpath / "reports/papers/papers.jsonl")
    titles = [axes.get_title() for axes in results.figure().axes]
    assert titles[:2] + titles[6:7] == ["Kuhn", "Leduc", "Big Leduc"]


def test_a_solver_has_one_style_in_the_race_whatever_its_budget_and_step(request):
    results = load_results(request.config.rootpath / "reports/race/race.jsonl")
    (legend,) = results.figure().findobj(Legend)
    with_nodes = set(results.to_frame().solver) - {"Simplex"}
    assert sorted(text.get_text() for text in legend.get_texts()) == sorted(with_nodes)


def test_results_of_the_first_release_have_curves(request):
    curves = load_results(request.config.rootpath / "tests/samples/comparison-v1.json").curves()
    assert len(curves) > 0
    assert curves.iteration.isna().all()


@pytest.mark.parametrize(
    ("pattern", "values"),
    [
        ("{0..1..0.25}", "0 0.25 0.5 0.75 1"),
        ("{30..5..10}", "30 20 10"),
        ("{-1..1}", "-1 0 1"),
        ("{0.25..5..*2}", "0.25 0.5 1 2 4"),
        ("{0.001..1..*10}", "0.001 0.01 0.1 1"),
    ],
)
def test_ranges_take_steps_and_decimals(pattern, values):
    assert [name for name, _ in expand(pattern)] == values.split()


@pytest.mark.parametrize(
    "pattern", ["{0.5..2}", "{1..2..0}", "{0..1..0.0000001}", "{0..4..*2}", "{1..4..*1}"]
)
def test_bad_ranges_are_refused(pattern):
    with pytest.raises(InputError):
        list(expand(pattern))


@pytest.mark.parametrize(
    ("command", "code", "said"),
    [
        ("solve kuhn --save a --save b", 2, "--save is given more than once"),
        ("info kuhn --max-nodes 1 --max-nodes 99", 0, "only the last counts"),
        ("compare kuhn --axis seconds", 2, "shapes a report"),
        ("compare suite:paper", 2, "Did you mean 'papers'"),
    ],
)
def test_nothing_asked_for_is_dropped_in_silence(command, code, said, capsys):
    assert main(command.split()) == code
    assert said in capsys.readouterr().err
