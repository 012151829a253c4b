"""Heads-up no-limit hold'em from the flop, turn or river, with given ranges and bet sizes."""

import re
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from nashcheck.support.errors import InputError, PolicyError, located

from ...game import OwnPolicy, Unit
from ...locked import with_locks
from ...public.nodes import Fold, Hands, PublicDecision
from ...public.streets.game import StreetGame
from ...public.streets.lines import BettingNode, NextCard, ShowHands
from .betting import BettingState
from .betting_tree import BettingTree
from .cards import DECK
from .chips import chips_text, plain_chips
from .display import RangeGrid
from .dump import Dump, is_dump
from .files import SpotFile, read_spot_file
from .keys import WrittenValue, entries_of, overridden
from .listed_tree import lines_text
from .locks import locks_of
from .notation import HoldemNotation
from .spot import Spot
from .strengths import strengths_on

# Other games' targets can take hours on a spot with more terminals. It gets this share of the pot.
_WIDE_TERMINALS, _USUAL_SHARE = 300_000, 1e-3
_NEXT_OPTION = re.compile(r",(?=\s*[\w-]+\s*=)")


class Holdem(StreetGame):
    def __init__(self, spot: Spot, name: str) -> None:
        self.spot, self.name, self.pot = spot, name, spot.betting.pot
        self.payoff_unit = Unit("the pot", float(self.pot))
        start = spot.start
        with located(name):
            spot.betting.check_size(start)
        self.root, self.cards_to_come = (start, ()), 5 - len(spot.board)
        self.deck = tuple(card for card in DECK if card not in spot.board)
        first, second = (
            Hands(list(each), list(each.values()), [(combo[:2], combo[2:]) for combo in each])
            for each in spot.ranges
        )
        self.hands = (first, second)
        self._tree = BettingTree(spot.betting, start)
        self.rules = (
            f"No-limit hold'em on the {start.street}, with the board {' '.join(spot.board)}, a pot "
            f"of {chips_text(self.pot, ',')} and {chips_text(spot.betting.stack, ',')} behind. "
            f"Player 1 (oop, {len(first.names):,} combos) acts first on each street, and "
            f"player 2 (ip, {len(second.names):,} combos) second. Payoffs are chips, net of half "
            "the pot."
        )

    @property
    def usual_gap(self) -> float | None:
        return _USUAL_SHARE * self.pot if self.size.terminals > _WIDE_TERMINALS else None

    @property
    def notation(self) -> HoldemNotation:
        return HoldemNotation(self.graph, self.spot.board, self._tree)

    @property
    def hand_display(self) -> RangeGrid:
        return RangeGrid(self, self.spot.board, self._tree)

    def own_policy(self, source: Any) -> OwnPolicy | None:
        """A dump of TexasSolver. Its builds make different trees of one script."""
        if not is_dump(source):
            return None
        game, dump, notes = self, Dump(source, self.spot), []
        tree = dump.tree()
        if tree.foreign or tree.lacking:
            if self.locks:
                raise PolicyError(f"{dump.name} has another betting tree than {self.name}")
            lines = WrittenValue(lines_text(tree.bets), dump.name)
            game = Holdem(self.spot.with_lines(lines), self.name)
            notes.append(
                f"{dump.name} is judged on its own tree: {tree.foreign:,} of its "
                f"{len(tree.bets):,} bets are not the spot's, and it lacks "
                f"{tree.lacking:,} that are."
            )
        gap = float(2 * self.spot.accuracy * self.pot) if self.spot.accuracy else None
        return OwnPolicy(game, dump.strategies(game, tree), gap, notes)

    def betting_node(self, now: BettingState) -> BettingNode:
        betting = self.spot.betting
        if moves := self._tree.moves(now):
            return PublicDecision(now.player, moves, default=next(iter(moves)))
        stake = plain_chips(now.paid + Fraction(self.pot, 2))
        if now.phase == "folded":
            return Fold(stake if now.player else -stake)
        return ShowHands(stake) if now.street == "river" else NextCard(betting.next_street(now))

    def strengths_after(self, dealt: np.ndarray) -> np.ndarray:
        boards = [[*self.spot.board, *(self.deck[card] for card in row)] for row in dealt.tolist()]
        return strengths_on(boards, [combo for each in self.spot.ranges for combo in each])


def read_options(text: str) -> dict[str, str]:
    """Ranges and sizes hold commas, so only a comma before `key=` ends an option."""
    options: dict[str, str] = {}
    for part in filter(str.strip, _NEXT_OPTION.split(text.strip(" ,"))):
        key, value = map(str.strip, part.split("=", 1)) if "=" in part else ("file", part.strip())
        if key in options:
            raise InputError(f"holdem: the option {key!r} is given twice")
        options[key] = value
    return options


def load(
    file: str | None = None,
    board: str | None = None,
    pot: str | None = None,
    stack: str | None = None,
    oop: str | None = None,
    ip: str | None = None,
    bets: str | None = None,
    raises: str | None = None,
    encoding: str | None = None,
    **others: str,
) -> Holdem:
    """No-limit hold'em after the flop, from options, a TOML file, or a file of another solver."""
    given = {"board": board, "pot": pot, "stack": stack, "oop": oop, "ip": ip, "bets": bets}
    given |= {"raises": raises, **others}
    options = {key: text for key, text in given.items() if text is not None}
    parts = [file, *(f"{key}={text}" for key, text in options.items())]
    parts += [f"encoding={encoding}"] if encoding else []
    name = f"holdem:{','.join(filter(None, parts))}".removesuffix(":")
    in_file = read_spot_file(file, encoding) if file else SpotFile({})
    entries = overridden(in_file.entries, entries_of(options, "holdem", Path(), encoding=encoding))
    game = Holdem(Spot(entries, name), name)
    if not in_file.locks:
        return game
    return with_locks(game, locks_of(in_file.locks, game.notation))
