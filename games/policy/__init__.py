"""Policies: strategies by name, as users bring them and take them away. See docs/formats.md."""

import os
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any, TypeVar

import numpy as np

from nashcheck.support.errors import FormatError, PolicyError
from nashcheck.support.options import options_of, split_file_options, split_options, typed_options
from nashcheck.support.tables.delimited import split_rows
from nashcheck.support.tables.layout import layout_of_frame
from nashcheck.support.tables.options import TableOptions
from nashcheck.support.tables.readings import settled
from nashcheck.support.tables.sheet import Sheet, sheet_of_rows, sheet_of_source
from nashcheck.support.tables.workbook import is_workbook
from nashcheck.support.text import decode, read_bytes

from ..game import MAX_NODES, Game
from .dialects import respell
from .files.as_json import listing_of_data, listing_of_json, write_json
from .files.as_table import listing_of_table, read_table_policy, write_csv
from .files.limits import WAYS_OUT, most_bytes, most_cells
from .files.printouts import numbered_rows, printed_policy, saved_array
from .fitting import Policy, fit
from .listing import Listing
from .openspiel import listing_of_openspiel

__all__ = ["WRITERS", "Policy", "load_policy", "read_policy"]

Result = TypeVar("Result")

WRITERS = {".json": write_json, ".csv": write_csv}
_OUR_HEADER = "player,infoset,action,probability"
_OUR_STARTS = (_OUR_HEADER.encode(), b"{")
_OPTIONS = ("sheet", "decimal", "cells", "columns", "encoding")
# Room for a table with a column for every action, or for names with many commas.
_SMALL_POLICY, _CELLS_PER_SEQUENCE = 1_000_000, 200


def load_policy(game: Game, source: Any, max_nodes: int = MAX_NODES) -> Policy:
    """A policy from a file, from the data of a JSON file, from a frame, or from OpenSpiel."""
    return read_policy(game, source, lambda listing: fit(game, listing, max_nodes), max_nodes)


def read_policy(
    game: Game, source: Any, use: Callable[[Listing], Result], max_nodes: int = MAX_NODES
) -> Result:
    """`use` holds a listing against the game, and so helps to settle how a table is to be read."""

    def fitted(listing: Listing) -> Result:
        respell(game, listing)
        return use(listing)

    if hasattr(source, "action_probabilities"):
        return use(listing_of_openspiel(game, source))
    if isinstance(source, str | PathLike):
        return _policy_of_file(os.fsdecode(source), game, fitted, max_nodes)
    if isinstance(source, np.ndarray):
        return fitted(listing_of_data(numbered_rows(source, game, "the array"), "the array"))
    if hasattr(source, "to_csv") and hasattr(source, "columns"):
        return fitted(listing_of_table(layout_of_frame(source, TableOptions())))
    if isinstance(source, Mapping | Sequence):
        return fitted(listing_of_data(source, "the policy"))
    raise PolicyError(
        "a policy is a file's name, a pair of dictionaries from infoset to mix, a solution, "
        f"a function or an OpenSpiel policy, not {type(source).__name__}"
    )


def _policy_of_file(
    source: str, game: Game, fitted: Callable[[Listing], Result], max_nodes: int
) -> Result:
    """Options may follow the file's name, as in `policy.csv,encoding=cp1251`."""
    name, words = split_file_options(source)
    options = _options(name, words, game, max_nodes)
    data = read_bytes(name, most_bytes(max_nodes), WAYS_OUT)
    if name.lower().endswith(".npz"):
        raise FormatError(f"{name} is an archive of arrays. Save the policy's own with numpy.save")
    if data.startswith(b"\x93NUMPY"):
        return fitted(listing_of_data(saved_array(data, game, name), name))
    if data.startswith(b"\x80") and data.endswith(b"."):
        raise FormatError(
            f"{name} is a pickle, and opening one runs code. If you trust it, load it in Python "
            "and pass the object, or save policy.to_dict() as JSON"
        )
    if data.startswith(_OUR_STARTS) and _least_cells(data) > options.max_cells:
        raise options.too_large(name)  # before it is decoded, which takes far longer
    content = data if is_workbook(data) else decode(data, name, options.encoding)
    if isinstance(content, str) and (listing := _listing_of_text(content, name, game, options)):
        return fitted(listing)

    def read(told: TableOptions) -> Result:
        return read_table_policy(_sheet(content, name, told), fitted)

    return settled(read, name, options, meaning=id)


def _least_cells(data: bytes) -> int:
    """Of a table with our header, or of JSON."""
    return data.count(b",") + (0 if data.startswith(b"{") else data.count(b"\r"))


def _options(name: str, words: str, game: Game, max_nodes: int) -> TableOptions:
    allowed = {key: value for key, value in options_of(TableOptions).items() if key in _OPTIONS}
    given = typed_options(name, split_options(words)[1], allowed)
    most = _SMALL_POLICY + _CELLS_PER_SEQUENCE * sum(game.size.sequences)
    if most >= most_cells(max_nodes):
        return TableOptions(**given, prefix="", max_cells=most_cells(max_nodes), hint=WAYS_OUT)
    hint = f"That is far more than a policy of {game.name} needs."
    return TableOptions(**given, prefix="", max_cells=most, hint=hint)


def _listing_of_text(text: str, name: str, game: Game, limit: TableOptions) -> Listing | None:
    """From a printout or from JSON; None for a table."""
    if text.startswith(_OUR_HEADER):
        return None
    small = text.count(",") <= limit.max_cells
    if small and (printed := printed_policy(text, game, name)) is not None:
        return listing_of_data(printed, name)
    if not name.lower().endswith(".json") and not text[:1000].lstrip().startswith(("{", "[")):
        return None
    if not small:
        raise limit.too_large(name)
    return listing_of_json(text, name)


def _sheet(content: str | bytes, name: str, told: TableOptions) -> Sheet:
    # Names that span lines, as OpenSpiel's do, would mislead the search for a delimiter.
    if isinstance(content, str) and content.startswith(_OUR_HEADER):
        if content.count(",") > told.max_cells:
            raise told.too_large(name)
        return sheet_of_rows(split_rows(content, ",", name), name, told, ",")
    return sheet_of_source(content, name, told)
