"""Leduc hold'em (Southey and others, 2005), with the rules of OpenSpiel's `leduc_poker`."""

from fractions import Fraction
from typing import NamedTuple

from ..public.game import PublicGame
from ..public.nodes import Ending, Hands, PublicChance, PublicDecision, PublicNode, Reveal

_CARDS = ("Js", "Jh", "Qs", "Qh", "Ks", "Kh")
_RANKS = tuple(card // 2 for card in range(len(_CARDS)))
_PAIR = 3
_MOST_BETS = 2


class _State(NamedTuple):
    board: int | None = None
    stakes: tuple[int, int] = (1, 1)
    moves: tuple[str, ...] = ()  # of this round


class Leduc(PublicGame):
    name = "leduc"
    rules = (
        "The deck has two each of J, Q and K. Each player antes 1 and gets a card. After a round "
        "of betting one card is shown, and a second round follows. Bets are 2, then 4, and a "
        "round has at most a bet and a raise. A pair with the board wins, else the higher card."
    )
    builtin = True
    root = _State()
    hands = (Hands(_CARDS, (1,) * len(_CARDS)),) * 2
    clashes = tuple((card, card) for card in range(len(_CARDS)))

    def public_node(self, state: _State) -> PublicNode:
        player = len(state.moves) % 2
        if state.moves[-1:] == ("fold",):
            alike = (0,) * len(_CARDS)
            return Ending((alike, alike), [[min(state.stakes) * (1 if player == 0 else -1)]])
        if state.moves[-1:] == ("call",) or state.moves == ("check", "check"):
            return _deal_board(state) if state.board is None else _showdown(state, state.board)
        owed = max(state.stakes)
        raised = owed + (2 if state.board is None else 4)
        if state.stakes[player] == owed:
            stake_after = {"check": owed, "bet": raised}
        else:
            stake_after = {"fold": state.stakes[player], "call": owed}
            if state.moves.count("bet") + state.moves.count("raise") < _MOST_BETS:
                stake_after["raise"] = raised
        moves = {
            move: _State(
                state.board, (stake, owed) if player == 0 else (owed, stake), (*state.moves, move)
            )
            for move, stake in stake_after.items()
        }
        return PublicDecision(player, moves, default=next(iter(moves)))


def _deal_board(state: _State) -> PublicChance:
    chance = Fraction(1, len(_CARDS) - 2)
    return PublicChance(
        [
            Reveal(name, chance, _State(card, state.stakes), (frozenset([card]), frozenset([card])))
            for card, name in enumerate(_CARDS)
        ]
    )


def _showdown(state: _State, board: int) -> Ending:
    strength = tuple(_PAIR if rank == _RANKS[board] else rank for rank in _RANKS)
    strengths = range(_PAIR + 1)
    payoffs = [[state.stakes[0] * ((g > h) - (g < h)) for h in strengths] for g in strengths]
    return Ending((strength, strength), payoffs)


def load() -> Leduc:
    """Leduc hold'em: six cards, a board card and two rounds of betting."""
    return Leduc()
