"""Flattens a definition to a `Tree`, without recursion."""

from .definition import Chance, Decision, Definition, Terminal
from .errors import InputError, PlayerCountError
from .game import MAX_NODES
from .numbers import checked_number, exact_distribution
from .tree import Tree
from .tree_builder import TreeBuilder


def walk(definition: Definition, name: str, max_nodes: int = MAX_NODES) -> Tree:
    builder = TreeBuilder(name, max_nodes)
    pending = [definition.start]
    while pending:
        node = definition.node(pending.pop())
        if isinstance(node, Terminal):
            builder.add_terminal(checked_number(node.payoff, "a payoff"))
        elif isinstance(node, Decision):
            if node.player not in (0, 1):
                raise PlayerCountError(f"a player must be 0 or 1, not {node.player!r}")
            builder.add_decision(node.player, str(node.infoset), tuple(map(str, node.moves)))
            pending += reversed(list(node.moves.values()))
        elif isinstance(node, Chance):
            builder.add_chance(exact_distribution([p for p, _ in node.outcomes])[0])
            pending += [state for _, state in reversed(node.outcomes)]
        else:
            raise InputError(f"node() must return a Chance, a Decision or a Terminal, not {node!r}")
    tree = builder.finish()
    tree.check_recall()
    return tree
