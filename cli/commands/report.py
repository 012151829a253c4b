"""`nashcheck report`"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from nashcheck.compare.liars_dice.match.checking import check_guarantees
from nashcheck.compare.liars_dice.match.match_file import MatchFile, is_match_file
from nashcheck.compare.liars_dice.match.page import match_document
from nashcheck.compare.report.changes import (
    Change,
    changes_blocks,
    changes_sentence,
    changes_table,
    find_changes,
    regressed,
)
from nashcheck.compare.report.curves.options import FigureOptions
from nashcheck.compare.report.reportable import StoredResults
from nashcheck.compare.report.results_page import results_document
from nashcheck.compare.report.solution_page import solution_document
from nashcheck.compare.report.verdicts import overall_verdict
from nashcheck.compare.stored import ResultsFile, read_stored
from nashcheck.support.document.model import Block, Paragraph
from nashcheck.support.document.writers import report_output, write_document
from nashcheck.support.files import check_outputs

from ..exit_codes import HOLDS, REFUTED
from ..options import command_line, json_option, reports_option
from ..output import print_json, say, say_verdict, say_written, warn
from ..progress import status
from ..result_files import ResultFiles, result_files_options
from ..views.document import print_cells


@click.command("report")
@click.argument("results")
@reports_option(
    "-o",
    "--output",
    "reports",
    help="A .html, .md, .csv, .tex, .pdf, .svg or .png file.  [default: RESULTS as .html]",
)
@click.option(
    "--against",
    metavar="OLD",
    help="Show what changed; exit 1 if a value moved or a solver got worse.",
)
@result_files_options
@json_option
def command(results: str, files: ResultFiles, against: str | None, as_json: bool) -> int:
    """Render RESULTS: a study's results, the output of `compare --json`, a saved solution or match.

    Nothing is solved again. With --against, a file is written only if --output names one.
    """
    if is_match_file(results):
        return _report_match(results, files, against, as_json)
    with status("writing the report"):
        stored = read_stored(results)
        earlier = read_stored(against) if against else None
        warnings = list(stored.warnings)
        if earlier:
            warnings += [f"{against}: {warning}" for warning in earlier.warnings]
        elif not files.paths:
            files = replace(files, reports=(_page_beside(results),))
        if stored.solution:
            _note_unused_figure_flags(files, "solution")
        files.check()
        new, old = stored.result_set, earlier.result_set if earlier else None
        changes = find_changes(old, new) if old else []
        remarks: list[Block] = [Paragraph(warning, "unsure") for warning in warnings]
        if old:
            remarks += changes_blocks(old, new, changes)
        _write(results, stored, remarks, files)
    for warning in warnings:
        warn(warning)
    if as_json:
        verdict = None if stored.solution else new.verdict
        _print_json(files.paths, verdict, new.missing, changes if old else None, warnings)
    else:
        if changes:
            print_cells(changes_table(changes))
        if old:
            say(changes_sentence(old, new, changes), "bold")
        if new.missing or not (old or stored.solution):
            say_verdict(*overall_verdict(new))
        say_written(*files.paths)
    return REFUTED if regressed(changes) else HOLDS


def _note_unused_figure_flags(files: ResultFiles, saved: str) -> None:
    if files.axis or files.width:
        warn(f"--axis and --figure-width do not change the figures of a saved {saved}")


def _page_beside(path: str) -> str:
    """Where the report goes if the user names no file."""
    page = str(Path(path).with_suffix(".html"))
    check_outputs([report_output(page, named=False)])
    return page


def _write(path: str, stored: ResultsFile, remarks: list[Block], files: ResultFiles) -> None:
    if files.curves:
        StoredResults(stored.result_set).write_curves(files.curves)
    if not files.reports:
        return
    if stored.solution:
        document = solution_document(stored.solution, path, remarks)
    else:
        options = FigureOptions(files.axis, files.width)
        document = results_document(stored.result_set, remarks, options)
    for report in files.reports:
        write_document(document, report)


def _print_json(
    written: Sequence[str],
    verdict: str | None = None,
    missing: int = 0,
    changes: list[Change] | None = None,
    notes: Sequence[str] = (),
) -> None:
    print_json(
        {
            "verdict": verdict,
            "missing": missing,
            "written": written,
            "changes": changes,
            "notes": notes,
        }
    )


def _report_match(path: str, files: ResultFiles, against: str | None, as_json: bool) -> int:
    if against or files.curves:
        raise click.UsageError("a saved match takes neither --against nor --curves")
    saved = MatchFile(path)
    _note_unused_figure_flags(files, "match")
    files.check()
    written = files.reports or [_page_beside(path)]
    with status("writing the report") as show:
        check_guarantees(saved, show)
        for output in written:
            write_document(match_document(saved, command_line()), output)
    if as_json:
        _print_json(written)
    else:
        say_written(*written)
    return HOLDS
