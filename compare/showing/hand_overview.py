"""What shows a profile in a game of hands: summaries of many, a table of few, or trees."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, cast

from nashcheck.games.public.game import PublicGame
from nashcheck.solvers.advice.adviser import Adviser
from nashcheck.solvers.advice.public.adviser import PublicAdviser
from nashcheck.support.errors import InputError

from .move_table import move_table
from .overview import Contents, Detail, Overview
from .strategy_tree import Choice, StrategyTree
from .summary import summary_after

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class HandOverview(Overview):
    _game: PublicGame

    def __init__(self, game: PublicGame, after: str, player: int | None, hand: str | None) -> None:
        super().__init__(game, after, player, hand)
        self._graph, self._display = game.graph, game.hand_display
        self._mover = game.graph.mover_after(self.history)
        if hand is not None:
            self.chosen_hands = game.notation.find_hands(self.players, hand, self.history)
            self.players = list(self.chosen_hands)
            if self.history and player is None and self._mover not in (None, *self.players):
                holder = self.players[0]
                whose = f"player {2 - holder} is to move, but only player {holder + 1} can hold"
                self.notes.append(f"{whose} {hand}. {self._display.seats_text}".strip())

    def is_chosen(self, player: int, infoset: str) -> bool:
        if player not in self.chosen_hands:
            return True
        starts = tuple(self._game.infoset_name(player, h, "") for h in self.chosen_hands[player])
        return infoset.startswith(starts)

    def check_somebody_moves(self) -> None:
        reveal = self._display.reveal_name
        if reveal is None or self._summarised:
            return
        if self._mover is not None:
            raise InputError(f"player {self._mover + 1} moves here, and the other does not follow")
        advice, outcomes = "the betting is over", self._graph.labels_after(self.history)
        if outcomes and self._graph.mover_after([*self.history, outcomes[0]]) is not None:
            advice = f"add the {reveal}, such as {outcomes[0]}"
        raise InputError(f"neither player moves after {' '.join(self.history)!r}: {advice}")

    def check_drawable(self, whole_tree: bool) -> None:
        if whole_tree:
            super().check_drawable(whole_tree)
        elif self._mover not in self.players:
            whose = "neither player" if self._mover is None else f"player {self._mover + 1}"
            raise InputError(
                f"--picture draws whoever is to move, and {whose} moves here; see --after"
            )

    def figure(self, adviser: Adviser, whole_tree: bool) -> "Figure":
        from .heat_map import advice_figure  # matplotlib loads slowly

        if whole_tree:
            return super().figure(adviser, whole_tree)
        return advice_figure(
            cast(PublicAdviser, adviser), self.history, self._only_hand(self._mover)
        )

    def contents(self, adviser: Adviser, detail: Detail) -> Contents:
        """Beside a summary, there is a tree only for one hand, or where a depth is given."""
        adviser = cast(PublicAdviser, adviser)
        summaries = [summary_after(adviser, history) for history in self._summarised]
        table, players = None, self.players
        if summaries and not detail.only_trees:
            players = [summaries[0].player]
            if detail.depth is None and self._only_hand(players[0]) is None:
                return Contents(summaries, None, {})
        elif self._display.as_table and self._mover in players and not detail.only_trees:
            table = move_table(adviser, self.history, self._only_hand(self._mover))
            players = [table.player] if detail.beside_table else []
        hands = {player: self._only_hand(player) for player in players}
        return Contents(summaries, table, self._trees(adviser, hands, detail))

    def _tree(
        self, adviser: Adviser, player: int, hand: int | str | None, detail: Detail
    ) -> StrategyTree:
        tree = super()._tree(adviser, player, hand, detail)
        if chosen := self.chosen_hands.get(player):
            tree = replace(tree, choices=[each for each in tree.choices if each.hand in chosen])
        notation, held = self._game.notation, {each.hand for each in tree.choices}
        texts = {h: notation.hand_text(player, h, detail.symbols) for h in held if h is not None}
        return replace(tree, hand_texts=texts)

    def _is_locked(self, adviser: Adviser, player: int, choice: Choice) -> bool:
        """A lock may hold too many infosets to name them all."""
        advice = cast(PublicAdviser, adviser).after(choice.infoset.partition("|")[2].split())
        return bool(advice.position.subgame.locked_hands[choice.hand])

    def _only_hand(self, player: int | None) -> int | None:
        """The player's hand, if just one was asked for."""
        chosen = [] if player is None else self.chosen_hands.get(player, [])
        return chosen[0] if len(chosen) == 1 else None

    @cached_property
    def _summarised(self) -> list[list[str]]:
        """The history if a player who was asked for moves there, else that player's next turns."""
        if not self._display.has_summary:
            return []
        if self._mover in self.players:
            return [self.history]
        labels = self._graph.labels_after(self.history)
        if self._mover is None:
            labels = () if self._display.reveal_name else labels[:1]
        following = [[*self.history, label] for label in labels]
        return [each for each in following if self._graph.mover_after(each) in self.players]
