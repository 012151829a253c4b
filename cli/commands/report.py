"""`nashcheck report`"""

from dataclasses import asdict, astuple
from pathlib import Path

import click

from nashcheck.compare.document.model import check_report_path, write_document
from nashcheck.compare.report.changes import changes_blocks, changes_sentence, find_changes, moved
from nashcheck.compare.report.reading import read_stored
from nashcheck.compare.report.results_page import results_document
from nashcheck.compare.report.solution_page import solution_document
from nashcheck.compare.report.verdicts import verdict_sentence
from nashcheck.games import InputError

from ..exit_codes import HOLDS, REFUTED
from ..options import json_option
from ..output import print_json, print_table, say, say_verdict, say_written
from ..progress import status


@click.command("report")
@click.argument("results")
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    metavar="FILE",
    help="A .html, .md, .csv or .tex file; give it once for each.  [default: RESULTS as .html]",
)
@click.option("--against", metavar="OLD", help="Show what changed; exit 1 if a value moved.")
@json_option
def command(results: str, outputs: tuple[str, ...], against: str | None, as_json: bool) -> int:
    """Render RESULTS: a study's results, the output of `compare --json`, or a saved solution.

    Nothing is solved again. With --against, a file is written only if --output names one.
    """
    for output in outputs:
        check_report_path(output)
    stored = read_stored(results)
    old = read_stored(against).findings if against else None
    if not outputs and not against:
        outputs = (str(Path(results).with_suffix(".html")),)
    for output in outputs:
        if Path(output).resolve() in [Path(each).resolve() for each in (results, against) if each]:
            raise InputError(f"cannot write {output}: the report is made from it")
    findings = stored.findings
    changes = find_changes(old, findings) if old else []
    blocks = changes_blocks(old, findings, changes) if old else []
    if outputs:
        with status("writing the report"):
            if stored.solution:
                document = solution_document(stored.solution, blocks)
            else:
                document = results_document(findings, blocks)
            for output in outputs:
                write_document(document, output)
    if as_json:
        verdict = None if stored.solution else findings.verdict
        listed = list(map(asdict, changes)) if old else None
        print_json({"verdict": verdict, "written": outputs, "changes": listed})
    else:
        if changes:
            print_table(["change", "game", "solver", "old", "new"], map(astuple, changes))
        if old:
            say(changes_sentence(old, findings, changes), "bold")
        elif not stored.solution:
            say_verdict(findings.verdict, verdict_sentence(findings))
        say_written(*outputs)
    return REFUTED if moved(changes) else HOLDS
