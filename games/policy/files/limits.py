"""How large a policy's file may be. What is written is held to the limits of what is read."""

from collections.abc import Iterable, Iterator, Sequence

from nashcheck.support.errors import TooLargeError
from nashcheck.support.file_kinds import POLICY
from nashcheck.support.files import Output, PathLike, write_text

from ...game import MAX_NODES
from ...strategy import Strategy

# For each node that `--max-nodes` allows, a file has room for a row of our own table.
_BYTES_PER_NODE, _CELLS_PER_NODE = 100, 4
WAYS_OUT = (
    "A saved solution serves as a policy too, and is far smaller; `show --json --after` gives any "
    "one line of it. Or raise the limit with --max-nodes."
)


def most_bytes(max_nodes: int) -> int:
    return _BYTES_PER_NODE * max(max_nodes, MAX_NODES)


def most_cells(max_nodes: int) -> int:
    return _CELLS_PER_NODE * max(max_nodes, MAX_NODES)


def write_policy(
    path: PathLike, text: Iterable[str], strategies: Sequence[Strategy], max_nodes: int
) -> None:
    """A sparse strategy's rows, and the lengths of names, are known only as they are written."""
    moves = sum(min(s.size, s.game.size.sequences[s.player]) for s in strategies if not s.sparse)
    if moves > max_nodes:
        raise TooLargeError(
            f"{path} would list {moves:,} moves, and the limit is {max_nodes:,}. {WAYS_OUT}"
        )
    write_text(Output(path, POLICY), _within_limits(path, text, max_nodes))


def _within_limits(path: PathLike, text: Iterable[str], max_nodes: int) -> Iterator[str]:
    bytes_left, cells_left = most_bytes(max_nodes), most_cells(max_nodes)
    for piece in text:
        bytes_left -= len(piece.encode(errors="replace"))
        cells_left -= piece.count(",") + piece.count("\r")  # a table's row ends a cell too
        if min(bytes_left, cells_left) < 0:
            raise TooLargeError(f"{path} would be too large to read again. {WAYS_OUT}")
        yield piece
