"""Both players' matrices in one table, side by side or one above the other."""

from itertools import pairwise, product

from nashcheck.support.tables.layout import Layout
from nashcheck.support.tables.numerals import have_one_sum, is_number
from nashcheck.support.tables.readings import Hint, Ways

# The rows and the columns of a matrix.
Block = tuple[list[int], list[int]]


def drop_second_matrix(layout: Layout) -> bool:
    """Leaves out the column player's matrix, if there is one, and pairs its cells with the first's.

    It is set apart from the first, or has the same labels; and their cells add to a constant.
    """
    cells = layout.sheet.rows
    rows = [row for row in layout.rows if any(map(is_number, cells[row]))]
    columns = [c for c in layout.columns if any(is_number(cells[row][c]) for row in rows)]
    if len(rows) < 2 or len(columns) < 2:
        return False
    side = [column for column in layout.columns if column < columns[0]]
    row_labels = ["".join(cells[row][column] for column in side) for row in rows]
    titles = [layout.title(column) for column in columns]
    blocks: list[Block]
    if runs := _equal_runs(columns, layout.sheet.column_numbers, titles):
        blocks, labelled = [(rows, run) for run in runs], any(titles)
    elif runs := _equal_runs(rows, layout.sheet.row_numbers, row_labels):
        blocks, labelled = [(run, columns) for run in runs], any(row_labels)
    else:
        _doubt_halves(layout, rows, columns)
        return False
    if len(blocks) == 2 and have_one_sum(*(_texts(layout, block) for block in blocks)):
        for (row, column), other in zip(
            product(*blocks[0]), _texts(layout, blocks[1]), strict=True
        ):
            cells[row][column] = f"({cells[row][column]}; {other})"
        layout.rows = [row for row in layout.rows if row <= blocks[0][0][-1]]
        layout.columns = [column for column in layout.columns if column <= blocks[0][1][-1]]
        return True
    if not labelled:
        cause = "a gap parts matrices of one size, which are no two players' of constant sum"
        _doubt(layout, cause, blocks)
    return False


def _equal_runs(lines: list[int], numbers: list[int], labels: list[str]) -> list[list[int]]:
    """The rows or columns of each matrix: halves with the same labels, or else runs between gaps.

    Nothing, unless there are several of one size.
    """
    half = len(lines) // 2
    if any(labels):
        return [lines[:half], lines[half:]] if half > 1 and labels[:half] == labels[half:] else []
    spacing = min(numbers[after] - numbers[before] for before, after in pairwise(lines))
    runs = [[lines[0]]]
    for before, after in pairwise(lines):
        if numbers[after] - numbers[before] > spacing:
            runs.append([])
        runs[-1].append(after)
    return runs if len(runs) > 1 and len({len(run) for run in runs}) == 1 else []


def _doubt_halves(layout: Layout, rows: list[int], columns: list[int]) -> None:
    """Where spaces part the cells, the gap between two matrices is lost."""
    half, odd = divmod(len(columns), 2)
    if layout.sheet.delimiter not in (" ", "\t") or odd or half < 2 or layout.header is not None:
        return
    blocks = [(rows, columns[:half]), (rows, columns[half:])]
    if have_one_sum(*(_texts(layout, block) for block in blocks)):
        _doubt(layout, "the right half may be the other player's payoffs", blocks[:1])


def _doubt(layout: Layout, cause: str, blocks: list[Block]) -> None:
    sheet = layout.sheet
    if layout.options.cells or layout.options.labels:
        return
    ways: Ways = {"as one matrix": {"cells": sheet.span(layout.lines[0], layout.rows[-1])}}
    for number, (rows, columns) in enumerate(blocks, 1):
        ways[f"from matrix {number} alone"] = {"cells": sheet.span(rows[0], rows[-1], columns)}
    raise Hint(f"{sheet.place(layout.rows[0])}: {cause}", ways)


def _texts(layout: Layout, block: Block) -> list[str]:
    return [layout.sheet.rows[row][column] for row, column in product(*block)]
