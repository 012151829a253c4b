"""Strategies as the terminal shows them: trees, and heat maps of hands by moves."""

import math
import sys
from fractions import Fraction
from itertools import groupby

from rich.text import Text

from nashcheck.compare.showing.move_table import VISIBLE, MoveTable, percent
from nashcheck.compare.showing.strategy_tree import Choice, Move, StrategyTree
from nashcheck.games.display.views import words_of
from nashcheck.support.numbers import Number

from ..output import console, printable, say

# From a rare move to a certain one. Each has its own ink, so light and dark terminals both work.
_SHADES = (
    *(f"black on color({colour})" for colour in (195, 153, 117, 75)),
    *(f"bright_white on color({colour})" for colour in (32, 25, 18)),
)
_MOST_NAMED = 4
_SIMPLE_DENOMINATOR = 10**6


def can_draw() -> bool:
    """Whether the terminal's encoding has die faces and lines."""
    return "utf" in (sys.stdout.encoding or "").lower()


def probability_text(probability: Number) -> str:
    text = f"{float(100 * probability):.1f}".removesuffix(".0") + "%"
    if 0 < probability < 0.0005:
        text = "<0.1%"
    if isinstance(probability, Fraction) and 1 < probability.denominator < _SIMPLE_DENOMINATOR:
        text += f" ({probability})"
    return text


def print_move_table(table: MoveTable) -> None:
    """Columns that do not fit the terminal go on in a further block."""
    terminal = console()
    notation = table.game.notation
    hands = [printable(notation.hand_text(table.player, h, can_draw())) for h in table.hands]
    margin, width = max(map(len, hands)) + 2, max(3, *map(len, table.moves)) + 2
    fitting = max(1, (terminal.width - margin) // width)
    say(f"{table.title}, in percent", "bold")
    for start in range(0, len(table.moves), fitting):
        columns = slice(start, start + fitting)
        heads = "".join(f"{printable(move)} ".rjust(width) for move in table.moves[columns])
        lines = [Text(" " * margin + heads.rstrip(), "bold")]
        for hand, mix, reached in zip(hands, table.probabilities, table.reached, strict=True):
            lines.append(Text((hand if reached else f"{hand}*").ljust(margin)))
            for probability in mix[columns]:
                if probability < VISIBLE:
                    lines[-1].append(". ".rjust(width), "dim")
                else:
                    cell = f"{percent(probability)} ".rjust(width)
                    lines[-1].append(cell, _shade(probability) if reached else "dim")
        terminal.print(Text("\n").join(lines), soft_wrap=True)
    if table.hidden:
        say(f"The other {table.hidden} moves each stay under {VISIBLE:.1%}.", "dim")
    if not table.reached.all():
        say("* With this hand, the player's own moves never lead here.", "dim")
    for remark in table.remarks:
        say(remark, "yellow")


# A line's text, and the choices or moves that hang under it.
_Line = tuple[str, list[Choice] | list[Move]]


def print_strategy_tree(tree: StrategyTree) -> None:
    if tree.choices and tree.choices[0].picture:
        _print_pictures(tree)
        return
    branch, last, rail = _branches()
    roots: list[_Line] = []
    for hand, group in groupby(tree.choices, key=lambda choice: choice.hand):
        choices = list(group)
        if hand is None:
            roots += [(_head(choice) + _if_unreached(choice), choice.moves) for choice in choices]
        else:
            head = f"holding {tree.hand_texts[hand]}{_if_unreached(choices[0])}"
            if choices[0].seen:
                roots.append((head, choices))
            else:
                roots.append((head + _if_locked(choices[0]), choices[0].moves))
    pending = [("", "", line) for line in reversed(roots)]
    while pending:
        lead, indent, (text, under) = pending.pop()
        print(lead + printable(text).replace("\n", " "))
        for place, line in enumerate(reversed(_lines(under))):
            fork, below = (branch, rail) if place else (last, "   ")
            pending.append((indent + fork, indent + below, line))


def _branches() -> tuple[str, str, str]:
    return ("├─ ", "└─ ", "│  ") if can_draw() else ("|- ", "`- ", "|  ")


def _print_pictures(tree: StrategyTree) -> None:
    """Each decision as the player sees it, under the own move that led to it."""
    branch, last, rail = _branches()
    pending = [("", "", choice) for choice in reversed(tree.choices)]
    while pending:
        heading, indent, choice = pending.pop()
        if heading or len(tree.choices) > 1 or not choice.reached:
            print(printable((heading or "seeing") + _if_unreached(choice)))
        lines = [Text(indent) + line for line in _picture_beside_mix(choice)]
        console().print(Text("\n").join(lines), soft_wrap=True)
        following = [(move.label, after) for move in choice.moves for after in move.then]
        for place, (move, after) in enumerate(reversed(following)):
            fork, below = (branch, rail) if place else (last, "   ")
            pending.append((f"{indent}{fork}after {move}", indent + below, after))


def _picture_beside_mix(choice: Choice) -> list[Text]:
    """A word of the picture that is a move's label is shaded by that move's chance."""
    picture = list(map(printable, choice.picture))
    moves = [f"{move.label} {probability_text(move.probability)}" for move in choice.moves]
    chances = {move.label: move.probability for move in choice.moves if move.probability >= VISIBLE}
    width, in_a_line = max(map(len, picture)) + 3, max(1, math.ceil(len(moves) / len(picture)))
    lines = []
    for row, drawn in enumerate(picture):
        beside = ", ".join(moves[row * in_a_line : (row + 1) * in_a_line])
        lines.append(Text((drawn.ljust(width) + printable(beside)).rstrip()))
        for start, end, word in words_of(drawn):
            if word in chances:
                lines[-1].stylize(_shade(chances[word]), start, end)
    return lines


def _shade(probability: Number) -> str:
    return _SHADES[min(int(probability * len(_SHADES)), len(_SHADES) - 1)]


def _if_unreached(choice: Choice) -> str:
    return "" if choice.reached else " (the player's own moves never lead here)"


def _if_locked(choice: Choice) -> str:
    return " (locked)" if choice.locked else ""


def _head(choice: Choice) -> str:
    return _place(choice) + _if_locked(choice)


def _place(choice: Choice) -> str:
    if choice.seen_is_view:
        return f"seeing {choice.seen!r}"
    return f"at infoset {choice.seen!r}" if choice.hand is None else f"if {choice.seen}"


def _move_text(move: Move) -> str:
    text = f"{move.label} {probability_text(move.probability)}"
    return f"{text} ..." if move.cut else text


def _move_line(move: Move) -> _Line:
    if move.then and all(choice.left_out for choice in move.then):
        return f"{_move_text(move)}, with the replies not solved yet", []
    return _move_text(move), move.then


def _lines(under: list[Choice] | list[Move]) -> list[_Line]:
    """A decision with nothing under it takes one line, which like neighbours share."""
    lines: list[_Line] = [_move_line(move) for move in under if isinstance(move, Move)]
    for mix, group in groupby((c for c in under if isinstance(c, Choice)), key=_mix_in_a_line):
        choices = list(group)
        if mix is None:
            lines += map(_branching_line, choices)
        elif choices[0].hand is None:
            lines += [(f"{_place(choice)}: {mix}", []) for choice in choices]
        else:
            lines.append((f"if {_any_of([choice.seen for choice in choices])}: {mix}", []))
    return lines


def _mix_in_a_line(choice: Choice) -> str | None:
    """None where further decisions hang under it."""
    if choice.left_out:
        return "not solved yet"
    if any(move.then for move in choice.moves):
        return None
    texts = [f"{move.label} {probability_text(move.probability)}" for move in choice.moves]
    line = ", ".join(texts) or "only rarer moves"
    line += _if_locked(choice)
    return f"{line} ..." if any(move.cut for move in choice.moves) else line


def _branching_line(choice: Choice) -> _Line:
    if len(choice.moves) > 1:
        return _head(choice), choice.moves
    (only,) = choice.moves
    return f"{_head(choice)}: {_move_text(only)}", only.then


def _any_of(seen: list[str]) -> str:
    """A long run of single moves is named by its ends."""
    if len(seen) > _MOST_NAMED and not any(" " in each for each in seen):
        return f"{seen[0]} to {seen[-1]}"
    return ", ".join(seen)
