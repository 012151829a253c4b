"""`nashcheck study`"""

from collections.abc import Iterator

import click

from nashcheck.compare.report.reportable import StoredResults
from nashcheck.compare.report.verdicts import overall_verdict
from nashcheck.compare.study.plan import Study, load_study
from nashcheck.compare.study.running import StudyProgress, run_study, stored_keys
from nashcheck.compare.study.store import results_output
from nashcheck.compare.study.task import Task
from nashcheck.games.game import count_text
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.document.text import counted

from ..exit_codes import HOLDS, INCONCLUSIVE, REFUTED
from ..options import json_option, report_option, side_by_side_options
from ..output import print_json, print_table, say, say_verdict, say_written, warn
from ..progress import status
from ..result_files import ResultFiles, result_files_options


@click.command("study")
@click.argument("file")
@click.option("--dry-run", is_flag=True, help="List the runs with their sizes, and run nothing.")
@side_by_side_options("runs")
@report_option
@result_files_options
@json_option
def command(
    file: str,
    dry_run: bool,
    jobs: int,
    scheduler: str | None,
    files: ResultFiles,
    as_json: bool,
) -> int:
    """Run the grid of games and solvers in a TOML FILE, and store each result as it ends.

    A second start runs only what is missing or changed. Exit codes: 0 every run is stored and
    no claim failed, 1 a claim failed, 2 bad input, 3 interrupted.
    """
    if dry_run and files.paths:
        warn(f"--dry-run writes nothing, so no {files.paths[0]}")
    with status("loading the games"):
        study = load_study(file)
    for reason in study.left_out:
        warn(f"left out: {reason}")
    if dry_run:
        _list_runs(study, as_json)
        return HOLDS
    files.check(results_output(study.results))
    with status() as show:
        progress = run_study(study, jobs, scheduler, show, warn)
    result_set = progress.result_set
    if as_json:
        print_json(progress.to_json())
    else:
        _summarise(progress)
    if result_set.results:
        files.write(StoredResults(result_set))
        if not as_json:
            say_written(*files.paths)
    if result_set.verdict == "disagree":
        return REFUTED
    return INCONCLUSIVE if progress.missing else HOLDS


def _loaded(study: Study) -> Iterator[Task]:
    with status() as show:
        for planned in study.tasks:
            show(f"measuring {planned.game}")
            yield planned.loaded()


def _list_runs(study: Study, as_json: bool) -> None:
    stored, tasks = stored_keys(study), _loaded(study)
    if as_json:
        runs = [task.to_json() | {"stored": task.key in stored} for task in tasks]
        return print_json({"results": str(study.results), "runs": runs})
    rows = []
    for task in tasks:
        size, settings = task.job.game.size, task.job.settings
        rows.append(
            [
                task.game,
                count_text(size.nodes),
                count_text(max(size.sequences)),
                task.job.solver.name,
                _target_text(settings),
                f"{settings.time_limit:g}" if settings.time_limit else "none",
                str(task.repeat + 1),
                "stored" if task.key in stored else "to run",
            ]
        )
    header = ["game", "nodes", "sequences", "solver", "gap", "limit s", "repeat", "state"]
    print_table(header, rows, right=(1, 2, 5, 6))
    left = len(study.tasks) - len(stored)
    say(f"{counted(len(study.tasks), 'run')}, {left:,} to run. Results go to {study.results}.")


def _target_text(settings: Settings) -> str:
    parts = ["none" if settings.budget_only else f"{settings.gap:g}"]
    if settings.exact:
        parts.append("exact")
    if settings.has_budget:
        parts.append(settings.budget_text)
    return ", ".join(parts)


def _summarise(progress: StudyProgress) -> None:
    result_set = progress.result_set
    tally = ", ".join(f"{count:,} {name}" for name, count in progress.statuses.items()) or "none"
    done = f"{counted(progress.ran, 'run')} done now and {progress.reused:,} before"
    say(f"{done} ({tally}), in {progress.path}")
    if progress.missing:
        say(f"Interrupted: start it again for the other {progress.missing:,}.", "yellow")
    if len(result_set.games) > 1:
        for game in result_set.games:
            if game.verdict == "disagree":
                say(f"{game.game}: {game.judgement.sentence}", "red")
    if result_set.results:
        say_verdict(*overall_verdict(result_set))
