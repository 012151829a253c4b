"""A payoff matrix from a table."""

from dataclasses import replace
from unicodedata import normalize

from nashcheck.support.files import PathLike
from nashcheck.support.tables.finder import read_found
from nashcheck.support.tables.labels import doubt_of_labels, doubt_shape_line, labellings
from nashcheck.support.tables.layout import Layout
from nashcheck.support.tables.numerals import plain_decimals
from nashcheck.support.tables.options import DecimalMark, Labels, TableOptions
from nashcheck.support.tables.readings import Doubt
from nashcheck.support.tables.sheet import Sheet, read_table
from nashcheck.support.tables.summaries import drop_summaries, summaries_in

from ...game import MAX_NODES
from ...tree.builder import RAISE_THE_LIMIT
from ...tree.matrix import Matrix
from .cells import is_payoff, payoffs_in
from .listed import is_list, list_ways, listed_matrix, titled_columns
from .two_matrices import drop_second_matrix

_LABEL_ROOM = 10_000
_LABELLED = {"none": "neither side", "both": "both sides", "rows": "rows", "columns": "columns"}


def read_matrix(
    path: PathLike,
    labels: Labels | None = None,
    decimal: DecimalMark | None = None,
    sheet: str | None = None,
    cells: str | None = None,
    columns: str | None = None,
    average: bool = False,
    encoding: str | None = None,
    *,
    max_nodes: int = MAX_NODES,
) -> Matrix:
    """The options settle what the file leaves open."""
    options = TableOptions(sheet, decimal, cells, columns, labels, encoding, average=average)
    options = replace(options, prefix="", max_cells=max_nodes + _LABEL_ROOM, hint=RAISE_THE_LIMIT)

    def read(source: Sheet) -> Matrix:
        return read_found(source, is_payoff, titled_columns, _matrix)

    return read_table(path, options, read, lambda matrix: matrix.game("", max_nodes).fingerprint)


def _matrix(layout: Layout) -> Matrix:
    doubt_shape_line(layout)
    layout.keep_chosen()
    if is_list(layout):
        matrix, kind = listed_matrix(layout), "a list of row, column and payoff"
    else:
        both = not layout.options.columns and drop_second_matrix(layout)
        layout = _one_grid(layout)
        matrix = _gridded_matrix(layout)
        kind = "both players' payoff matrices" if both else "a payoff matrix"
    if layout.options.average:
        matrix = matrix.averaged(layout.sheet.name)
        kind += " averaged over both seats"
    sides = (("rows", matrix.row_labels), ("columns", matrix.column_labels))
    labelled = " and ".join(side for side, labels in sides if labels) or "neither rows nor columns"
    height, width = matrix.shape
    notes = layout.summary(f"{kind}, {height} by {width}, with labels for {labelled}")
    return replace(matrix, notes=notes)


def _one_grid(layout: Layout) -> Layout:
    """The one way to take the table for a grid. Raises where there may be another."""
    sheet, told = layout.sheet, layout.options
    if told.labels in ("none", "rows") and any(map(is_payoff, layout.titles())):
        layout.rows, layout.header = layout.lines, None
    doubts = []
    ways = {} if told.labels else list_ways(layout)
    if ways:
        doubts.append(f"{sheet.place(layout.rows[0])}: this may be a list or a matrix")
    grids = labellings(layout, is_payoff)
    if len(grids) > 1:
        doubts.append(doubt_of_labels(grids))
    for labels, grid in grids.items():
        if not told.cells:
            drop_summaries(grid)
        form = f"with labels for {_LABELLED[labels]}"
        ways[f"{form}, {len(grid.rows)} by {len(grid.columns)}"] = {"labels": labels}
        suspects, cuts = summaries_in(grid, trusted=bool(told.labels))
        if suspects:
            doubts.append(f"{sheet.name}: {suspects} may hold payoffs, or other figures")
        for words, cut in cuts.items():
            ways[f"{form}, {words}"] = {"labels": labels, **cut}
    if doubts:
        raise Doubt(doubts[0], ways)
    return grid


def _gridded_matrix(grid: Layout) -> Matrix:
    side, top = _labels(grid.row_labels()), _labels(grid.titles())
    points_are_decimal = grid.sheet.delimiter not in (";", None) and grid.options.decimal != "comma"
    if points_are_decimal and not grid.options.average:
        texts = [text for row in grid.rows for text in grid.row(row)]
        if decimals := plain_decimals(texts, len(grid.rows)):
            return Matrix(decimals, side, top)
    payoffs, constant_sum = payoffs_in(grid, grid.columns)
    return Matrix(payoffs, side, top, constant_sum=constant_sum)


def _labels(texts: list[str]) -> list[str] | None:
    return [normalize("NFC", text) for text in texts] if any(texts) else None
