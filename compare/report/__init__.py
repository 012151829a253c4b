"""Reports: stored results as HTML, Markdown, CSV or LaTeX."""

from nashcheck.games.support.files import PathLike

from ..comparison import Comparison
from ..document.model import write_document
from .findings import Findings


def write_report(comparison: Comparison, path: PathLike) -> None:
    from .results_page import results_document

    write_document(results_document(Findings.of_comparison(comparison)), path)


def notebook_html(comparison: Comparison) -> str:
    from ..document.html import fragment
    from .results_page import summary_document

    return fragment(summary_document(Findings.of_comparison(comparison)))
