"""Games and strategies as plain data: JSON values and arrays of numbers, never code."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gmpy2 import mpq

from ..builtin import load_builtin
from ..builtin.liars_dice.game import LiarsDice
from ..builtin.liars_dice.stored import StoredHouseRule, house_rule_as_data
from ..definition import CHANCE, TERMINAL
from ..errors import FormatError
from ..game import Game
from ..public.game import PublicGame
from ..strategy import Strategy
from ..support.arrays import are_columns
from ..support.numbers import (
    Numbers,
    checked_number,
    exact_array,
    fraction_from_text,
    fraction_text,
    sum_by_index,
)
from ..tree.tree import Infosets, Tree
from .public_data import DataPublicGame, public_game_as_data

Arrays = dict[str, np.ndarray]


def pack_game(game: Game) -> tuple[dict[str, Any], Arrays]:
    """A built-in game is stored by name, and any other whole."""
    header: dict[str, Any] = {"name": game.name, "fingerprint": game.fingerprint}
    if game.builtin:
        return {**header, "form": "builtin"}, {}
    header |= {
        "rules": game.rules,
        "notes": list(game.notes),
        "constant_sum": fraction_text(game.constant_sum),
    }
    if isinstance(game, LiarsDice) and (house_rule := house_rule_as_data(game)):
        return {**header, "form": "house-rule", **house_rule}, {}
    if isinstance(game, PublicGame):
        return {**header, "form": "public", **public_game_as_data(game)}, {}
    assert isinstance(game, Tree)
    header |= {
        "form": "tree",
        "openspiel": game.openspiel,
        "infosets": [{"names": list(i.names), "actions": list(i.actions)} for i in game.infosets],
        "probabilities": [fraction_text(value) for value in game.probability.values],
        "payoffs": [fraction_text(value) for value in game.payoff.values],
    }
    arrays = {"kind": game.kind, "child_count": game.child_count, "infoset": game.infoset}
    return header, {**arrays, "probability": game.probability.codes, "payoff": game.payoff.codes}


def unpack_game(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Game:
    if header["form"] == "builtin":
        game = load_builtin(header["name"])
        if not game.builtin:
            raise FormatError(f"the game {game.name} is stored by name, and is not built in")
    else:
        from_header = {"public": DataPublicGame, "house-rule": StoredHouseRule}.get(header["form"])
        game = from_header(header) if from_header else _tree(header, arrays)
        game.name, game.rules = str(header["name"]), str(header["rules"])
        game.notes = tuple(map(str, header["notes"]))
        game.constant_sum = checked_number(fraction_from_text(header["constant_sum"]), "the sum")
    if game.fingerprint != header["fingerprint"]:
        raise FormatError(f"the game {game.name} does not fit the stored fingerprint")
    return game


def pack_strategy(strategy: Strategy) -> Arrays:
    arrays = strategy.index_arrays
    if not strategy.exact:
        return {**arrays, "probabilities": strategy.probabilities}
    text = " ".join(map(fraction_text, strategy.probabilities.flat))
    return {**arrays, "fractions": np.frombuffer(text.encode(), dtype=np.uint8)}


def unpack_strategy(game: Game, player: int, arrays: Mapping[str, np.ndarray]) -> Strategy:
    if "fractions" in arrays:
        words = arrays["fractions"].tobytes().decode().split()
        values = {word: mpq(fraction_from_text(word)) for word in set(words)}
        probabilities = np.array([values[word] for word in words], dtype=object)
    else:
        probabilities = arrays["probabilities"].astype(np.float64, casting="safe", copy=False)
    return game.strategy_from_arrays(player, probabilities, arrays)


def _numbers(codes: np.ndarray, texts: list[str]) -> Numbers:
    return Numbers(codes, [checked_number(fraction_from_text(text), "a number") for text in texts])


def _tree(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Tree:
    first, second = (
        Infosets(list(map(str, each["names"])), [tuple(map(str, row)) for row in each["actions"]])
        for each in header["infosets"]
    )
    tree = Tree(
        arrays["kind"],
        arrays["child_count"],
        arrays["infoset"],
        _numbers(arrays["probability"], header["probabilities"]),
        _numbers(arrays["payoff"], header["payoffs"]),
        (first, second),
        header["openspiel"],
    )
    if not _is_sound(tree):
        raise FormatError("the stored tree is not a game")
    tree.check_recall()
    return tree


def _is_sound(tree: Tree) -> bool:
    """Anybody can write a matching fingerprint, so a stored tree is checked like any input."""
    count = len(tree.kind)
    arrays = (tree.kind, tree.child_count, tree.infoset, tree.probability.codes, tree.payoff.codes)
    if (
        not are_columns(*arrays)
        or not isinstance(tree.openspiel, str | None)
        or any(
            np.any((each.codes < 0) | (each.codes >= len(each.values)))
            for each in (tree.probability, tree.payoff)
        )
        or np.any(tree.child_count > count)
        or not np.isin(tree.kind, (0, 1, CHANCE, TERMINAL)).all()
        or np.any(np.sign(tree.child_count) != (tree.kind != TERMINAL))
        or tree.first_child[-1] != count
        or np.any(tree.parent >= np.arange(count))
    ):
        return False
    for player, infosets in enumerate(tree.infosets):
        own, names, actions = tree.kind == player, infosets.names, infosets.actions
        if not len(set(names)) == len(names) == len(actions) or any(
            len(set(labels)) < len(labels) for labels in set(actions)
        ):
            return False
        if not np.array_equal(np.unique(tree.infoset[own]), np.arange(len(infosets))) or np.any(
            np.diff(infosets.first_action)[tree.infoset[own]] != tree.child_count[own]
        ):
            return False
    by_chance = np.append(False, tree.kind[tree.parent[1:]] == CHANCE)
    values = exact_array(tree.probability.values)
    sums = sum_by_index(tree.parent[by_chance], values[tree.probability.codes[by_chance]], count)
    return bool(
        (values >= 0).all()
        and (values == 1)[tree.probability.codes[~by_chance]].all()
        and (sums[tree.kind == CHANCE] == 1).all()
    )
