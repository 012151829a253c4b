r"""A document's tables as LaTeX, for `\input` in a paper that loads booktabs."""

from pathlib import Path

from nashcheck.games.support.files import write_text

from .model import Cell, Document, Heading, Table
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
        "“": "``",
        "”": "''",
        "…": r"\ldots{}",
        "\N{MULTIPLICATION SIGN}": r"$\times$",
        "\N{MINUS SIGN}": "$-$",
        "\N{EN DASH}": "--",
        "\ufffd": "?",
    }
)


def write(document: Document, path: Path) -> None:
    parts = [f"% {escape(document.title)}\n% Needs \\usepackage{{booktabs}}.\n"]
    any_open = any(not table.folded for table in document.tables())
    # A table leaves its page behind, so its caption takes up the heading that it stood under.
    context = ""
    for block in document.blocks:
        if isinstance(block, Heading):
            context = block.text if block.level > 2 else ""
        elif isinstance(block, Table) and not (block.folded and any_open):
            parts.append(_table(block, ". ".join(filter(None, (context, block.caption)))))
    write_text(path, "\n".join(parts))


def escape(text: str) -> str:
    return one_line(text).translate(_ESCAPES)


def _table(table: Table, caption: str) -> str:
    alignment = "".join("r" if numeric else "l" for numeric in table.numeric_columns())
    lines = [
        r"\begin{table}",
        r"\centering\small",
        *([rf"\caption{{{escape(caption)}}}"] if caption else []),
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
