"""`nashcheck report`"""

import click

from nashcheck.compare.curves.pictures import FigureOptions
from nashcheck.compare.report.changes import changes_sentence, changes_table, moved
from nashcheck.compare.report.verdicts import overall_verdict
from nashcheck.compare.reporting import write_reports

from ..exit_codes import HOLDS, REFUTED
from ..options import json_option, reports_option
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
@click.option("--against", metavar="OLD", help="Show what changed; exit 1 if a value moved.")
@result_files_options
@json_option
def command(results: str, files: ResultFiles, against: str | None, as_json: bool) -> int:
    """Render RESULTS: a study's results, the output of `compare --json`, or a saved solution.

    Nothing is solved again. With --against, a file is written only if --output names one.
    """
    with status("writing the report"):
        options = FigureOptions(files.axis, files.width)
        report = write_reports(results, files.reports, against, options, files.curves)
    findings, changes = report.stored.findings, report.changes
    for warning in report.warnings:
        warn(warning)
    if as_json:
        print_json(report.to_json())
    else:
        if changes:
            print_cells(changes_table(changes))
        if report.old:
            say(changes_sentence(report.old, findings, changes), "bold")
        elif not report.stored.solution:
            say_verdict(*overall_verdict(findings))
        say_written(*report.written)
    return REFUTED if moved(changes) else HOLDS
