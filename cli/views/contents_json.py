"""What `show --json` prints."""

from typing import Any

from nashcheck.compare.showing.overview import Contents, Overview
from nashcheck.compare.showing.strategy_tree import Choice
from nashcheck.solvers import Solution
from nashcheck.solvers.advice.adviser import BELIEFS, Advice

_FIGURES = ("value", "lower", "upper", "gap", "exploitability", "exact", "refine")


def contents_json(
    solution: Solution, overview: Overview, contents: Contents, advised: dict[Choice, Advice]
) -> dict[str, Any]:
    trees = contents.trees
    choices = [(player, choice) for player, tree in trees.items() for choice in tree.walk()]
    infosets = [
        _infoset_json(p, choice, advised[choice]) for p, choice in choices if choice in advised
    ]
    summaries = [
        each.to_json(overview.chosen_hands.get(each.player)) for each in contents.summaries
    ]
    content = {
        "game": solution.game.name,
        **{key: getattr(solution.run, key) for key in _FIGURES},
        "infosets": infosets,
        "complete": all(tree.complete for tree in trees.values()) and len(infosets) == len(choices),
    }
    if summaries:
        content["summaries"] = summaries
    if any("solved_here" in each for each in (*infosets, *summaries)):
        content["beliefs"] = BELIEFS
    return content


def _infoset_json(player: int, choice: Choice, advice: Advice) -> dict[str, Any]:
    flags = {"solved_here": advice.solved_here, "unsolved": advice.unsolved}
    return {
        "player": player,
        "infoset": choice.infoset,
        "mix": {move.label: move.probability for move in choice.moves},
        "worths": dict(sorted(advice.worths.items(), key=lambda item: -item[1])),
        **{name: True for name, is_so in flags.items() if is_so},
    }
