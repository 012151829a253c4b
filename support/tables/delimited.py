"""The rows of CSV and its kin: tabs, semicolons, aligned text and Markdown."""

import contextlib
import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..errors import FormatError
from .numerals import is_number

_SAMPLE_CHARACTERS, _SAMPLE_ROWS, _SAMPLE_CELLS = 20_000, 200, 50
_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.I)
# A line of dashes or box drawing, as under the header of a Markdown table.
_RULE = re.compile(r"^(?=.*(--|:-|==|──|^\|?-\|-))[-=+:| ─-╿]+$", re.M)
_OUTER_BAR = re.compile(r"^ *\||\| *$", re.M)
# A cell that is bold, slanted, code or a formula; or a link.
_MARKUP = re.compile(r"(?<![^|\n]) *(\*\*|__|[*_`$])([^|*\n]+)\1 *(?![^|\n])|\[([^]|\n]+)\]\(\S+\)")
_BARE_PAIR = re.compile(r"(?<![^\s,;|\"])\(([-+\d./ ]+)[,;][-+\d./ ]+\)(?![^\s,;|\"])")
# Under the header of a data frame that Julia prints, whose bars part only some of its columns.
_JULIA_TYPES = re.compile(r"^[ │]*│[ │]*((?:Float|U?Int|String|Bool|Any|Rational)\S*[ │]*)+$", re.M)
_GAP = re.compile(r"(?<=\S) {2,}")


def plain_text(text: str) -> tuple[str, str]:
    """The text without its rules and markup, each line in its place; and its delimiter."""
    if declared := _DECLARED.match(text):
        return text[declared.end() - 1 :], declared[1]
    if "│" in text and _JULIA_TYPES.search(text[:_SAMPLE_CHARACTERS]):
        text = _JULIA_TYPES.sub("", text).replace("│", " ")
    if rule := _RULE.search(text[:_SAMPLE_CHARACTERS]):
        text = _RULE.sub("", text).replace("│", "|")
        if re.search("[|+┼]", rule[0]) and "|" in text:
            text = _MARKUP.sub(r"\2\3", _OUTER_BAR.sub("", text))
            text = _MARKUP.sub(r"\2\3", text)  # as for code that is bold too
            return re.sub(r"(?<!\\)\|", "\t", text).replace("\\|", "|"), "\t"
    sample = _BARE_PAIR.sub(r"\1", text[:_SAMPLE_CHARACTERS])
    delimiter = _delimiter(sample)
    if "(" in text and '"' not in text:
        text = _BARE_PAIR.sub(r'"\g<0>"', text)
    if delimiter != " ":
        return text, delimiter
    if _is_aligned(sample):
        return re.sub(r"(?m)^ +", "", _GAP.sub("\t", text)), "\t"
    return text.replace("\t", " "), " "


def split_rows(text: str, delimiter: str, name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of the line on which it starts."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise FormatError(f"{name}, line {line}: {error}. Is a quote left open?") from None
    if text.count('"') % 2 and row and "\n" in row[-1]:
        opened = text.count("\n", 0, text.rfind('"')) + 1
        raise FormatError(f"{name}, line {opened}: a quote is never closed")


class _Fit(NamedTuple):
    """How well a delimiter parts the sample."""

    digits: int  # in the cells that are numbers
    rows: int  # of two cells or more
    only_numbers: bool


def _fit(sample: str, delimiter: str) -> _Fit:
    rows: list[list[str]] = []
    with contextlib.suppress(FormatError):  # The sample may end inside a quote.
        for _, row in islice(split_rows(sample, delimiter, ""), _SAMPLE_ROWS):
            cells = [cell.strip() for cell in row if cell.strip()]
            if len(cells) > 1:
                rows.append(cells[:_SAMPLE_CELLS])
    numbers = [list(filter(is_number, row)) for row in rows]
    # A year in a title or a footnote is no evidence.
    if 4 * sum(map(bool, numbers)) < len(rows) or sum(map(len, numbers)) < 2:
        return _Fit(0, len(rows), False)
    digits = sum(c.isnumeric() for row in numbers for cell in row for c in cell)
    return _Fit(digits, len(rows), numbers == rows)


def _delimiter(sample: str) -> str:
    """The one that leaves most digits in numbers. `csv.Sniffer` would split at decimal commas."""
    fits = {mark: _fit(sample, mark) for mark in "\t;,|"}
    most_rows = max(fit.rows for fit in fits.values())
    common = [mark for mark in fits if 2 * fits[mark].rows >= most_rows]
    mark = max(common, key=lambda mark: (fits[mark].digits, fits[mark].rows))
    if _spaces_do_better(sample, fits[mark]):
        return " "
    is_indented = all(line.startswith(";") for line in sample.splitlines() if line.strip())
    if is_indented and ";" in sample and not fits[mark].digits:  # Any commas are inside cells.
        return ";"
    return mark if most_rows else next((mark for mark in ";\t" if mark in sample), ",")


def _spaces_do_better(sample: str, best: _Fit) -> bool:
    """Labels and titles hold spaces too, so they must do clearly better than any other mark."""
    lines = [line for line in sample.replace("\t", " ").split("\n")[:_SAMPLE_ROWS] if line.strip()]
    if 2 * sum(line[0] in ",;" for line in lines) >= len(lines):  # The first column is empty.
        return False
    bare = _fit("\n".join(line for line in lines if not line[0].isalpha()), " ")
    if bare.only_numbers and bare.digits > best.digits and bare.rows >= best.rows:
        return True
    spaces = _fit("\n".join(lines), " ")
    more_rows = spaces.rows > 2 * best.rows
    if spaces.digits > best.digits:
        printed_by_r = " [,1]" in sample or "\n[1,]" in sample
        return printed_by_r or (more_rows and spaces.digits > 2 * best.digits)
    # A table of words has no numbers to show its columns. A ballot such as `A > B` is one cell.
    return more_rows and not best.digits and 2 * spaces.rows > len(lines) and ">" not in sample


def _is_aligned(sample: str) -> bool:
    """Whether wide gaps part the cells, so that a single space may stand inside a name."""
    rows = [_GAP.split(line.strip()) for line in sample.splitlines()[:_SAMPLE_ROWS]]
    widths = [len(row) for row in rows if len(row) > 1]
    if "\t" in sample or len(set(widths[1:])) != 1:
        return False
    spaced = [cell.split() for row in rows for cell in row if " " in cell]
    return all(not is_number(words[0]) and sum(map(is_number, words)) < 2 for words in spaced)
