"""What `show` prints: summaries, a table, the worths of the first moves, and trees."""

from nashcheck.compare.showing.overview import Contents, Overview
from nashcheck.compare.showing.strategy_tree import Choice, StrategyTree
from nashcheck.solvers.advice.adviser import SOLVED_HERE, UNSOLVED, Advice

from ..output import say, warn
from .strategy import print_move_table, print_strategy_tree
from .summary import print_hands, print_summary
from .worths import print_worths, worths_line


def print_contents(
    overview: Overview, contents: Contents, advised: dict[Choice, Advice], places: int
) -> None:
    summaries, table, trees = contents
    for note in overview.notes:
        warn(note)
    for summary in summaries:
        say()
        if summary.player in overview.chosen_hands:
            print_hands(summary, overview.chosen_hands[summary.player])
        else:
            print_summary(summary)
    if table:
        say()
        print_move_table(table)
    said = [remark for each in (*summaries, table) if each for remark in each.remarks]
    for player, tree in trees.items():
        if not any(each.stakes for each in summaries):  # those have given the EVs
            _print_first_worths(player, tree, advised, places, alone=len(trees) == 1)
        _print_tree(player, overview.history, tree)
    choices = [choice for tree in trees.values() for choice in tree.walk()]
    if any(each.changed for each in choices) and not any(SOLVED_HERE in each for each in said):
        say(f"Some lines are off the solution's. {SOLVED_HERE}", "dim")
    if any(advice.unsolved for advice in advised.values()) and not said:
        say(UNSOLVED, "yellow")
    if any(each.left_out for each in choices):
        say("Name a line with --after to have it solved, or give --depth to solve them all.", "dim")
    if summaries and not overview.chosen_hands:
        say("Add --after for a later decision, or --hand for single hands.", "dim")
    elif table and not trees:
        say("Add --hand for one hand's plan and worths, or --after for the reply to bids.", "dim")


def _print_first_worths(
    player: int, tree: StrategyTree, advised: dict[Choice, Advice], places: int, alone: bool
) -> None:
    """`alone` is whether no other player's are shown."""
    known = [choice for choice in tree.choices if choice in advised and advised[choice].worths]
    if not known:
        return
    say()
    as_table = len(tree.choices) == 1 and not (known[0].seen and known[0].hand is not None)
    if not (as_table and alone):
        say(f"What each move is worth to player {player + 1}, best first", "bold")
    if as_table:
        print_worths(advised[known[0]], places)
        return
    for choice in known:
        place = repr(choice.seen)
        if choice.hand is not None:
            place = tree.hand_texts[choice.hand] + (f", if {choice.seen}" if choice.seen else "")
        say(f"{place}: {worths_line(advised[choice], places)}")


def _print_tree(player: int, history: list[str], tree: StrategyTree) -> None:
    say()
    say(f"Player {player + 1}" + (f", after {' '.join(history)}" if history else ""), "bold")
    print_strategy_tree(tree)
    if not tree.choices:
        say("has no decision to make")
    if not tree.complete:
        say(f"... goes on past --depth {tree.depth}", "dim")
