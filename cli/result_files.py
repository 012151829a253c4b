"""The flags for the files that results are written to."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_args

import click

from nashcheck.compare.report.curves.options import NARROWEST, WIDEST, Axis
from nashcheck.compare.report.reportable import Reportable, result_outputs
from nashcheck.support.files import Output, check_outputs, check_place

from .options import force_option, with_options
from .progress import status

_OPTIONS = (
    click.option("--curves", metavar="FILE", help="Write every measured point as CSV."),
    click.option(
        "--axis",
        type=click.Choice(get_args(Axis)),
        help="What curves run against.  [default: the budget's, or nodes-touched to be fair]",
    ),
    click.option(
        "--figure-width",
        type=click.FloatRange(NARROWEST, WIDEST),
        metavar="INCHES",
        help="Of a .pdf, .svg or .png report.  [default: 3.3, a paper's column]",
    ),
    force_option,
)


@dataclass(frozen=True)
class ResultFiles:
    reports: tuple[str, ...]
    curves: str | None
    axis: Axis | None
    width: float | None

    @property
    def paths(self) -> list[str]:
        return [*self.reports, *filter(None, [self.curves])]

    def check(self, *others: Output) -> None:
        """Call it once the inputs are read, and before the long work."""
        check_outputs([*others, *result_outputs(self.reports, self.curves)])

    def write(self, results: Reportable) -> None:
        with status("writing the report"):
            if self.curves:
                results.write_curves(self.curves)
            for report in self.reports:
                results.report(report, axis=self.axis, width=self.width)


def result_files_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the flags above. The command gets them, with its reports, as `files`."""

    @functools.wraps(function)
    def with_files(
        reports: tuple[str, ...], curves: str | None, axis: Any, figure_width: Any, **given: Any
    ) -> Any:
        if curves:
            check_place(curves)
        if axis and not reports:
            raise click.UsageError("--axis shapes a report: name one, such as figure.pdf")
        if figure_width and not any(r.lower().endswith((".pdf", ".svg", ".png")) for r in reports):
            raise click.UsageError("--figure-width needs a report in .pdf, .svg or .png")
        return function(files=ResultFiles(reports, curves, axis, figure_width), **given)

    return with_options(with_files, _OPTIONS)
