"""Puts to a seat's members the infosets that a search of a public game picks."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nashcheck.games.policy.batches.public_rows import PublicColumns, PublicRows
from nashcheck.games.public.game import PublicGame
from nashcheck.games.public.histories import PublicTree
from nashcheck.games.public.strategy import PublicStrategy
from nashcheck.referee import check_mixes
from nashcheck.referee.public.search.best_first import Ask, ResponseSearch
from nashcheck.referee.public.search.nodes import History
from nashcheck.referee.searching import WeightedPolicy
from nashcheck.support.errors import TooLargeError

from ..budget import Budget
from ..population import PopulationMember, Seats
from .form import FoundPlay
from .paced import PacedFunction

# Of a search that holds more than these bytes, the policy is kept only in histories this likely.
_SMALL_SEARCH, _LIKELY = 10_000_000, 1e-4


class PublicSearches:
    def __init__(self, game: PublicGame, seats: Seats, budget: Budget) -> None:
        if game.locks:
            raise TooLargeError(f"{game.name} is too large to list, and a search obeys no locks")

        def as_policy(member: PopulationMember) -> WeightedPolicy:
            if callable(member.plays):
                function = PacedFunction(game, member.plays, budget)
                return WeightedPolicy(member.weight, _ask_function(game, function))
            return WeightedPolicy(member.weight, _ask_strategy(member.plays))

        self._game = game
        self._members = {player: [*map(as_policy, own)] for player, own in seats.items()}

    def for_response_to(self, player: int) -> ResponseSearch:
        return ResponseSearch(self._game, player, {player: self._members[player]})

    def for_value(self) -> ResponseSearch:
        return ResponseSearch(self._game, 0, self._members)

    @staticmethod
    def found_play(game: PublicGame, search: ResponseSearch) -> FoundPlay:
        player, asked = search.player, set[str]()
        least_chance = 0 if search.bytes <= _SMALL_SEARCH else _LIKELY
        played: dict[History, np.ndarray] = {}
        answered: dict[History, np.ndarray] = {}
        for state, histories, chances, mixes in search.found_play():
            for history, chance, table in zip(
                histories, chances, mixes.swapaxes(0, 1), strict=True
            ):
                if game.graph.kind[state] != player:
                    answered[history] = table
                elif chance >= least_chance:
                    known, line = table.any(axis=0), " ".join(history)
                    asked.update(
                        game.infoset_name(player, h, line) for h in np.flatnonzero(known).tolist()
                    )
                    played[history] = table.copy()
                    played[history][game.graph.default[state], ~known] = 1
        response = _strategy(game, 1 - player, answered)
        return FoundPlay(response, _strategy(game, player, played), asked.__contains__)


def _strategy(game: PublicGame, player: int, tables: dict[History, np.ndarray]) -> PublicStrategy:
    """From mixes by move and hand, at histories that include the player's earlier decisions."""
    lines, rows = [], []
    for history, table in tables.items():
        moves = game.graph.follow(history)[0]
        for move in np.flatnonzero(table.any(axis=1)).tolist():
            lines.append([*moves, move])
            rows.append(table[move])
    tree, nodes = PublicTree.of_histories(game.graph, lines)
    shape = (len(nodes), game.graph.hand_count[player])
    probabilities = np.array(rows).reshape(shape)[np.argsort(nodes)].astype(np.float64)
    return PublicStrategy(game, player, tree, probabilities)


def _ask_function(game: PublicGame, function: PacedFunction) -> Ask:
    graph, columns = game.graph, PublicColumns(game)

    def ask(state: int, lines: Sequence[History], line: np.ndarray, hand: np.ndarray) -> np.ndarray:
        def batch(chosen: slice) -> PublicRows:
            states = np.full(len(line[chosen]), state)
            return PublicRows(graph, columns, lines, states, line[chosen], hand[chosen])

        return function.answers(len(line), batch).reshape(-1, graph.move_count[state])

    return ask


def _ask_strategy(strategy: Any) -> Ask:
    check_mixes([strategy])

    def ask(state: int, lines: Sequence[History], line: np.ndarray, hand: np.ndarray) -> np.ndarray:
        distinct, place = np.unique(line, return_inverse=True)
        nodes = (strategy.tree.find(strategy.game.graph.follow(lines[n])[0]) for n in distinct)
        tables = np.array([strategy.table(node, state) for node in nodes], dtype=np.float64)
        return tables[place, :, hand]

    return ask
