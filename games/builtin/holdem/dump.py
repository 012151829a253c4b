"""The strategies that TexasSolver dumps, on the betting tree that the dump itself holds."""

import os
import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from nashcheck.support.errors import FormatError, PolicyError, TooLargeError
from nashcheck.support.file_kinds import head_of
from nashcheck.support.machine import free_bytes
from nashcheck.support.text import quoted, read_text

from ...definition import CHANCE
from ...public.game import PublicGame
from ...public.histories import PublicTree
from ...public.strategy import PublicStrategy
from .betting import MAX_DEPTH, Betting, BettingState, Line
from .cards import DECK
from .chips import Chips, plain_chips
from .spot import Spot

_MARK = re.compile(rb'"(childrens|node_type|dealcards)"|"strategy"\s*:\s*\{\s*"(strategy|actions)"')
_SIZED = re.compile(r"(BET|RAISE) (\d{1,13}(?:\.\d{1,9})?)")
# Its mixes are in single precision, and may have been rounded since.
_SUM_TOLERANCE = 1e-3
# Both players' tables in float64, and one player's sums and reach while they are checked.
_BYTES_PER_SEQUENCE = 24


class _Strategy(msgspec.Struct):
    actions: list[str]
    strategy: msgspec.Raw  # by hand; left as text until it is needed


class _Node(msgspec.Struct):
    """Endings are left out of `childrens`."""

    node_type: Literal["action_node", "chance_node"]
    player: float | None = None  # its player 1 is the one out of position
    actions: list[str] = []
    childrens: dict[str, "_Node"] | None = None
    dealcards: dict[str, "_Node"] | None = None
    strategy: _Strategy | None = None


class DumpedTree(NamedTuple):
    # After each line, the dump's name for each move, by its label.
    names: dict[Line, dict[str, str]]
    # The lines that end in a bet or a raise; how many of those the spot's sizes do not give; and
    # how many that they give are lacking.
    bets: list[Line]
    foreign: int
    lacking: int


class _MisfitError(PolicyError):
    """The dump's tree cannot be played in the spot."""


def is_dump(source: Any) -> bool:
    if isinstance(source, Mapping):
        return "node_type" in source
    if not isinstance(source, str | os.PathLike):
        return False
    return bool(_MARK.search(head_of(source).replace(b"\0", b"")))


class Dump:
    def __init__(self, source: Any, spot: Spot) -> None:
        self._spot, is_data = spot, isinstance(source, Mapping)
        self.name = "the dump" if is_data else os.fsdecode(source)
        text = msgspec.json.encode(source) if is_data else read_text(source, encoding="utf-8")
        self._root: _Node = self._decoded(text, _Node)

    def tree(self) -> DumpedTree:
        """`RAISE 85` is the street's total to some builds, and the chips put in to others."""
        fitting, misfits = [], []
        for is_total in (True, False):
            try:
                fitting.append(self._tree_if(is_total))
            except _MisfitError as misfit:
                misfits.append(misfit)
        if not fitting:
            raise PolicyError(f"{self.name} does not fit the spot: {misfits[0]}")
        best, *others = sorted(fitting, key=lambda tree: tree.foreign)
        if any(each.foreign == best.foreign and each.bets != best.bets for each in others):
            raise PolicyError(
                f"{self.name}: a RAISE may be the street's total or the chips put in, and the "
                "spot's sizes do not tell which; give the script that made the dump"
            )
        return best

    def strategies(
        self, game: PublicGame, dumped: DumpedTree
    ) -> tuple[PublicStrategy, PublicStrategy]:
        """`game` has the dump's tree."""
        if (needed := sum(game.size.sequences) * _BYTES_PER_SEQUENCE) > free_bytes():
            raise TooLargeError(
                f"to judge {self.name} takes about {needed / 2**20:,.0f} MB, and "
                f"{free_bytes() / 2**20:,.0f} MB are free"
            )
        tree = PublicTree.whole(game.graph)
        rows = [np.cumsum(tree.mover == player) - 1 for player in (0, 1)]
        tables = [np.zeros((rows[p][-1] + 1, game.graph.hand_count[p])) for p in (0, 1)]
        columns = cache(lambda player, names: self._columns(game, player, names))
        for node, own, names in self._decisions(tree, dumped):
            if own.strategy is None:
                continue
            if sorted(own.strategy.actions) != sorted(own.actions):
                raise FormatError(f"{self._at(tree, node)}, its strategy has other actions")
            mixes = self._decoded(own.strategy.strategy, dict[str, list[float | None]] | None) or {}
            if any(len(mix) != len(names) for mix in mixes.values()):
                raise FormatError(
                    f"{self._at(tree, node)}, a mix has not one number for each action"
                )
            player, order = int(tree.kind[node]), list(map(own.strategy.actions.index, names))
            hands, first = columns(player, tuple(mixes)), rows[player][tree.first_child[node]]
            table = np.array(list(mixes.values()), dtype=np.float64).reshape(-1, len(names))
            tables[player][first : first + len(names), hands[hands >= 0]] = table[hands >= 0].T[
                order
            ]
        return self._checked(game, tree, 0, tables[0]), self._checked(game, tree, 1, tables[1])

    def _decoded(self, text: Any, kind: Any) -> Any:
        try:
            return msgspec.json.decode(text, type=kind)
        except (msgspec.DecodeError, RecursionError) as error:
            raise FormatError(f"{self.name} is no whole dump of TexasSolver: {error}") from None

    def _at(self, tree: PublicTree, node: int) -> str:
        return f"{self.name}: {_after(tree.histories[node].split())}"

    def _tree_if(self, is_total: bool) -> DumpedTree:
        """It follows one card of each deal. `_decisions` holds the others against that."""
        betting, names, bets = self._spot.betting, {}, []
        foreign = lacking = 0
        start = betting.next_decision(self._spot.start)
        pending = [(self._root, start, Line(), tuple(self._spot.board))] if start else []
        while pending:
            node, now, line, board = pending.pop()
            if node.player != 1 - now.player or len(line) > MAX_DEPTH:
                raise _MisfitError(f"{_after(line)}, it is not the right player's turn")
            totals = {name: _total(name, now, betting, is_total) for name in node.actions}
            sized = set(filter(None, totals.values()))
            moves = betting.moves_with(now, sized)
            in_order = sorted(totals, key=lambda name: (totals[name], name != "FOLD"))
            passive = [name.lower() for name in in_order if not totals[name]]
            if len(node.actions) != len(moves) or passive != list(moves)[: len(moves) - len(sized)]:
                raise _MisfitError(f"{_after(line)}, the moves {node.actions} cannot be played")
            names[line] = dict(zip(moves, in_order, strict=True))
            bets += [(*line, label) for label, name in names[line].items() if totals[name]]
            usual = {after.facing for after in betting.moves(now._replace(line=line)).values()} - {
                0
            }
            foreign, lacking = foreign + len(sized - usual), lacking + len(usual - sized)
            for label, name in names[line].items():
                child, after = (node.childrens or {}).get(name), betting.next_decision(moves[label])
                if after is None:
                    if any(_first_decisions(child, board)):
                        raise _MisfitError(f"{_after((*line, label))}, it goes on past the end")
                    continue
                child, dealt = self._next(child, after.street != now.street, (*line, label), board)
                pending.append((child, after, (*line, label), dealt))
        return DumpedTree(names, bets, foreign, lacking)

    def _next(
        self, child: _Node | None, is_dealt: bool, line: Line, board: Line
    ) -> tuple[_Node, Line]:
        """The decision that follows a move, and its board."""
        node_type = "chance_node" if is_dealt else "action_node"
        if child is None or child.node_type != node_type:
            due = "a card" if is_dealt else "a move"
            raise _MisfitError(f"{_after(line)}, {due} is due, and it has none")
        for found in _first_decisions(child, board):
            return found
        street, rounds = ("turn", "river")[len(board) - 3], 6 - len(self._spot.board)
        raise PolicyError(
            f"{self.name} lacks the {street}, so it cannot be judged; dump it again with "
            f"set_dump_rounds {rounds}"
        )

    def _decisions(
        self, tree: PublicTree, dumped: DumpedTree
    ) -> Iterator[tuple[int, _Node, list[str]]]:
        """Each decision of the tree, the dump's node, and the dump's names for its moves."""
        pending, labels = [(0, self._root, Line())], tree.graph.labels
        while pending:
            node, own, line = pending.pop()
            children = enumerate(labels[tree.state[node]], tree.first_child[node])
            if tree.kind[node] == CHANCE:
                following = [(n, (own.dealcards or {}).get(card), line) for n, card in children]
            else:
                names = dumped.names[line]
                if sorted(own.actions) != sorted(names.values()):
                    raise PolicyError(
                        f"{self._at(tree, node)}, its moves differ by the cards dealt"
                    )
                yield node, own, list(names.values())
                after = own.childrens or {}
                following = [(n, after.get(names[move]), (*line, move)) for n, move in children]
            # What is lacking has no mixes, and `_checked` refuses that wherever it matters.
            pending += [(n, each, to) for n, each, to in following if each and to in dumped.names]

    def _columns(self, game: PublicGame, player: int, names: tuple[str, ...]) -> np.ndarray:
        """Each hand's position in the game; -1 for one that holds a card of the board."""
        notation, columns = game.notation, dict[str, int]()
        position = {name: hand for hand, name in enumerate(game.names_of_hands(player))}
        for name in map(notation.hand_name, names):
            if name not in position and {name[:2], name[2:]}.isdisjoint(self._spot.board):
                raise PolicyError(
                    f"{self.name} plays {quoted(name)}, which is not in player {player + 1}'s "
                    "range; give the script that made the dump"
                )
            if name in columns:
                raise PolicyError(f"{self.name} gives {quoted(name)} two mixes at one decision")
            columns[name] = position.get(name, -1)
        return np.array([*columns.values()], dtype=np.int64)

    def _checked(
        self, game: PublicGame, tree: PublicTree, player: int, table: np.ndarray
    ) -> PublicStrategy:
        """A mix may be lacking only where it cannot matter, so no verdict rests on a guess."""
        moves, table = tree.moves_of(player), np.nan_to_num(table, copy=False)
        table.clip(max=2, out=table)  # so that no sum overflows
        table *= (possible := tree.graph.possible(player, tree.state[moves]))
        sums = tree.sibling_sums(player, table)
        lacking, damaged = sums == 0, (table < 0) | (abs(sums - 1) > _SUM_TOLERANCE)
        table += lacking
        table /= tree.sibling_sums(player, table)
        strategy = PublicStrategy(game, player, tree, table)
        damaged &= ~lacking
        if (lacking := lacking & possible).any():
            damaged |= lacking & (strategy.reach()[tree.parent[moves]] > 0)
        for row, hand in np.argwhere(damaged)[:1].tolist():
            fault = "has no mix" if lacking[row, hand] else "has a mix that is no distribution"
            name = game.names_of_hands(player)[hand]
            raise PolicyError(f"{self._at(tree, tree.parent[moves[row]])}, {name} {fault}")
        return strategy


def _total(name: str, now: BettingState, betting: Betting, is_total: bool) -> Chips:
    """The player's chips on the street after a bet or raise, and 0 for any other move."""
    if not (sized := _SIZED.fullmatch(name)):
        return 0
    total = plain_chips(Fraction(sized[2]) + (0 if is_total else now.own))
    if not now.facing < total <= betting.stack - now.paid:
        raise _MisfitError(f"the stack does not allow its {name}")
    return total


def _first_decisions(node: _Node | None, board: Line) -> Iterator[tuple[_Node, Line]]:
    """Those at or under a node, each with its board. The board's own cards are among the deals."""
    if node and node.node_type == "action_node":
        yield node, board
    elif node:
        for card, child in (node.dealcards or {}).items():
            if card in DECK and card not in board:
                yield from _first_decisions(child, (*board, card))


def _after(line: Any) -> str:
    return f"after {' '.join(line)!r}" if line else "at the start"
