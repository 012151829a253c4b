"""The flags that `dice` and `rank` share."""

from collections.abc import Callable
from typing import Any, get_args

import click

from nashcheck.compare.pairwise.cycles import CYCLES, MAX_CYCLES
from nashcheck.games.tables.sheet import DecimalMark

from .options import json_option, report_option

_OPTIONS = (
    click.option(
        "--cycles",
        type=click.IntRange(1, MAX_CYCLES),
        default=CYCLES,
        show_default=True,
        help="The most cycles to list, strongest first.",
    ),
    click.option("--sheet", metavar="NAME", help="A workbook's sheet, by name or number."),
    click.option(
        "--decimal",
        type=click.Choice(get_args(DecimalMark)),
        help="A file's decimal mark, where 1,234 leaves it open.",
    ),
    report_option,
    json_option,
)


def pairwise_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function
