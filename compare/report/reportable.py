"""What users may ask of a comparison or a study's results: data frames, a figure and reports."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nashcheck.support.document import csv
from nashcheck.support.document.model import Cell, Document, Table
from nashcheck.support.document.writers import report_output, write_document
from nashcheck.support.file_kinds import REPORT_TABLE
from nashcheck.support.files import Output, PathLike

from ..results.result_set import ResultSet
from .curves.options import Axis, FigureOptions
from .data import curves_table, data_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame


class Reportable(ABC):
    """pandas and matplotlib load slowly, so only the methods that need them import them."""

    @property
    @abstractmethod
    def result_set(self) -> ResultSet: ...

    def to_frame(self) -> "DataFrame":
        """A row for each run, with the columns of the CSV report."""
        counts = ("iterations", "budget", "nodes_touched", "nodes_budget")
        return _frame(data_table(self.result_set), counts)

    def curves(self) -> "DataFrame":
        """A row for each answer that the referee measured."""
        return _frame(curves_table(self.result_set), counts=("iteration", "nodes_touched"))

    def write_curves(self, path: PathLike, *, force: bool = False) -> None:
        """The rows of `curves()` as CSV."""
        output = Output(path, REPORT_TABLE, force=force)
        csv.write(Document("", [curves_table(self.result_set)]), output)

    def figure(self, *, axis: Axis | None = None, width: float | None = None) -> "Figure":
        """The figure that a report in PDF, SVG or PNG holds. `width` is in inches."""
        from .curves.pictures import main_picture

        return main_picture(self.result_set, FigureOptions(axis, width)).draw()

    def report(
        self,
        path: PathLike,
        *,
        axis: Axis | None = None,
        width: float | None = None,
        force: bool = False,
    ) -> None:
        """Write a report, in the format that the file's extension names."""
        from .results_page import results_document

        document = results_document(self.result_set, None, FigureOptions(axis, width))
        write_document(document, path, force)

    def _repr_html_(self) -> str:
        from nashcheck.support.document.html import fragment

        from .results_page import summary_document

        return fragment(summary_document(self.result_set))


@dataclass(frozen=True, repr=False)
class StoredResults(Reportable):
    stored: ResultSet

    @property
    def result_set(self) -> ResultSet:
        return self.stored

    def __repr__(self) -> str:
        return f"<{len(self.stored.results):,} stored runs: {self.stored.verdict}>"


def result_outputs(reports: Sequence[str], curves: str | None) -> list[Output]:
    outputs = [report_output(path) for path in reports]
    return [*outputs, Output(curves, REPORT_TABLE)] if curves else outputs


def _frame(table: Table, counts: Sequence[str]) -> "DataFrame":
    from pandas import DataFrame

    rows = [[each.text if isinstance(each, Cell) else each for each in row] for row in table.rows]
    return DataFrame(rows, columns=list(table.columns)).astype(dict.fromkeys(counts, "Int64"))
