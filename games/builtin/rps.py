"""Rock-paper-scissors."""

from ..definition import Decision, Node, Terminal
from ..tree.tree import Tree
from ..tree.walk import walk

_BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class RockPaperScissors:
    start = ()

    def node(self, state: tuple[str, ...]) -> Node:
        if len(state) == 2:
            first, second = state
            return Terminal((_BEATS[first] == second) - (_BEATS[second] == first))
        return Decision(len(state), "", {shape: (*state, shape) for shape in _BEATS})


def load() -> Tree:
    """Rock-paper-scissors."""
    tree = walk(RockPaperScissors(), "rps")
    tree.rules = "Both choose at once. Rock beats scissors, scissors paper, and paper rock, for 1."
    tree.builtin = True
    return tree
