"""Kuhn poker (Kuhn, 1950)."""

from ..public.game import PublicGame
from ..public.nodes import Ending, Hands, PublicDecision, PublicNode

_CARDS = (0, 1, 2)


class Kuhn(PublicGame):
    """A public state is the moves so far."""

    name = "kuhn"
    rules = (
        "Each player antes 1 and gets one of the cards J, Q and K. They may check or bet 1, and "
        "fold or call a bet. At a showdown the higher card takes the pot."
    )
    builtin = True
    root = ()
    hands = (Hands(("J", "Q", "K"), (1, 1, 1)),) * 2
    clashes = tuple((card, card) for card in _CARDS)

    def public_node(self, state: tuple[str, ...]) -> PublicNode:
        player = len(state) % 2
        if state[-1:] == ("fold",):
            return Ending(((0, 0, 0), (0, 0, 0)), [[1 if player == 0 else -1]])
        if state[-1:] == ("call",) or state == ("check", "check"):
            stake = 2 if "bet" in state else 1
            payoffs = [[stake * ((g > h) - (g < h)) for h in _CARDS] for g in _CARDS]
            return Ending((_CARDS, _CARDS), payoffs)
        moves = ("fold", "call") if "bet" in state else ("check", "bet")
        return PublicDecision(player, {move: (*state, move) for move in moves}, default=moves[0])


def load() -> Kuhn:
    """Kuhn poker: three cards and one bet."""
    return Kuhn()
