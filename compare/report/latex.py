r"""A document's tables as LaTeX, for `\input` in a paper that loads booktabs."""

from pathlib import Path

from nashcheck.games.files import write_text

from .document import Cell, Document, Table
from .text import one_line

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would be read as arguments of the line break before it.
        "[": "{[}",
        "*": "{*}",
        "≈": r"$\approx$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
        "±": r"$\pm$",
        "→": r"$\to$",
        "…": r"\ldots{}",
        "\N{MULTIPLICATION SIGN}": r"$\times$",
        "\N{MINUS SIGN}": "$-$",
        "\N{EN DASH}": "--",
        "\ufffd": "?",
    }
)


def write(document: Document, path: Path) -> None:
    tables = [table for table in document.tables() if not table.folded] or document.tables()
    head = f"% {escape(document.title)}\n% Needs \\usepackage{{booktabs}}.\n"
    write_text(path, "\n".join([head, *map(_table, tables)]))


def escape(text: str) -> str:
    return one_line(text).translate(_ESCAPES)


def _table(table: Table) -> str:
    alignment = "".join("r" if numeric else "l" for numeric in table.numeric_columns())
    lines = [
        r"\begin{table}",
        r"\centering",
        *([rf"\caption{{{escape(table.caption)}}}"] if table.caption else []),
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        " & ".join(map(escape, table.columns)) + r" \\",
        r"\midrule",
        *(" & ".join(map(_cell, row)) + r" \\" for row in table.cells()),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _cell(cell: Cell) -> str:
    is_number = cell.number is not None
    text = escape(cell.text.replace("-", "\N{MINUS SIGN}") if is_number else cell.text)
    return rf"\textbf{{{text}}}" if cell.strong else text
