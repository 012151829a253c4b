"""Writes a game as a Gambit `.efg` file, with exact numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from nashcheck.support.file_kinds import GAME_TREE
from nashcheck.support.files import Output, PathLike, write_text
from nashcheck.support.numbers import Number, fraction_text

from ...definition import CHANCE, TERMINAL
from ...tree.matrix import action_labels
from ...tree.tree import Infosets, Tree
from .scanner import escaped

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def write_efg(tree: Tree, path: PathLike) -> None:
    write_text(Output(path, GAME_TREE), efg_lines(tree))


def efg_lines(tree: Tree) -> Iterator[str]:
    """Every node restates its infoset or its outcome, as some readers need."""
    yield f'EFG 2 R {_string(tree.name)} {{ "Player 1" "Player 2" }}\n{_string(tree.rules)}\n\n'
    total = Fraction(tree.constant_sum)
    outcomes = [
        f't "" {code + 1} "" {{ {_number(payoff)}, {_number(total - Fraction(payoff))} }}\n'
        for code, payoff in enumerate(tree.payoff.values)
    ]
    chances = list(map(_number, tree.probability.values))
    decisions = [_decisions(player, own) for player, own in enumerate(tree.infosets, start=1)]
    kinds, infosets, first = tree.kind.tolist(), tree.infoset.tolist(), tree.first_child.tolist()
    pending, chance_nodes = [0], 0
    while pending:
        node = pending.pop()
        start, end = first[node], first[node + 1]
        if kinds[node] == TERMINAL:
            yield outcomes[tree.payoff.codes[node]]
        elif kinds[node] == CHANCE:
            chance_nodes += 1
            codes = enumerate(tree.probability.codes[start:end].tolist(), start=1)
            moves = " ".join(f'"{position}" {chances[code]}' for position, code in codes)
            yield f'c "" {chance_nodes} "" {{ {moves} }} 0\n'
        else:
            yield decisions[kinds[node]][infosets[node]]
        pending += range(end - 1, start - 1, -1)


def _decisions(player: int, infosets: Infosets) -> list[str]:
    # A game that came from an .efg file keeps its numbers, so that its policies still fit.
    numbered = all(re.fullmatch(r"[1-9][0-9]{0,8}", name) for name in infosets.names)
    labels = [_label(name) for name in infosets.names]
    counts = Counter(labels)
    # A label must be unique or empty. The number tells the infosets apart anyway.
    labels = [label if counts[label] == 1 else "" for label in labels]
    moves = {
        actions: " ".join(map(escaped, action_labels(list(map(_label, actions)))))
        for actions in set(infosets.actions)
    }
    return [
        f'p "" {player} {name if numbered else position} {escaped(label)} '
        f"{{ {moves[actions]} }} 0\n"
        for position, (name, label, actions) in enumerate(
            zip(infosets.names, labels, infosets.actions, strict=True), start=1
        )
    ]


def _label(text: str) -> str:
    """Gambit refuses control characters, and any space but a single one between words."""
    return _closable(" ".join(_UNPRINTABLE.sub(" ", text).split()))


def _string(text: str) -> str:
    return escaped(_closable(text))


def _closable(text: str) -> str:
    """To Gambit, a last backslash escapes the closing quote, even if it is doubled."""
    return text + "_" if text.endswith("\\") else text


def _number(number: Number) -> str:
    """A float goes out as its exact decimal: not every reader takes fractions past 32 bits."""
    exact = Fraction(number)
    if max(abs(exact.numerator), exact.denominator) >= 2**31 and float(exact) == exact:
        return f"{Decimal(float(exact)):f}"
    return fraction_text(exact)
