"""A state game's histories and infosets as people type them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from nashcheck.support.arrays import runs
from nashcheck.support.errors import InputError, PolicyError
from nashcheck.support.names import Names
from nashcheck.support.options import unknown
from nashcheck.support.text import quoted

from ..definition import CHANCE
from ..notation import InfosetFinder, Notation, unknown_move
from ..tree.notation import read_labels, sole_owners
from .arrays import StateArrays
from .knowledge import Knowledge
from .names import ANY_HISTORY, SEPARATOR, infoset_name, steps_of, written


class StateNotation(Notation):
    def __init__(self, game: StateArrays) -> None:
        self._game = game

    def read_history(self, text: str) -> list[str]:
        return read_labels(text, self.states_after)

    def states_after(self, history: Sequence[str]) -> np.ndarray:
        """Where the players' moves of these labels lead, whatever chance does."""
        game, states = self._game, np.array([0])
        for step, label in enumerate(history):
            following, legal = set(), {}
            for state in self._past_chance(states).tolist():
                actions = game.views[game.kind[state]].actions[game.view[state]]
                legal.update(dict.fromkeys(actions))
                if label in actions:
                    following.add(game.children(state)[actions.index(label)])
            if not following:
                raise InputError(unknown_move(history[:step], label, legal))
            states = np.array(sorted(following))
        return states

    def _past_chance(self, states: np.ndarray) -> np.ndarray:
        game, found = self._game, [states[:0]]
        while (states := np.unique(states[states >= 0])).size:
            found.append(states[game.kind[states] != CHANCE])
            states = states[game.kind[states] == CHANCE]
            starts = game.first_child[states]
            states = game.child[runs(starts, game.first_child[states + 1] - starts)]
        return np.concatenate(found)

    def infoset_finder(self, player: int) -> InfosetFinder:
        views, knowledge = self._game.views[player], Knowledge(self._game, player)
        names, what = Names(views.names), f"view of player {player + 1}:"

        def find(text: str) -> tuple[str, tuple[str, ...]]:
            steps = steps_of(text := self._as_written(text))
            if text.startswith(ANY_HISTORY) and len(steps) == 2:
                view = names.position(steps[1], what)
                return ANY_HISTORY + written(views.names[view]), views.actions[view]
            if len(steps) % 2 == 0:
                raise PolicyError(
                    f"{quoted(text)} is no infoset: write the player's views and moves in turn, "
                    "as in 'view > move > view'"
                )
            turns = knowledge.at_start
            for place in range(0, len(steps), 2):
                view = names.position(steps[place], what)
                steps[place] = views.names[view]
                if view not in turns:
                    raise _never_seen(player, steps[: place + 1])
                if place + 1 < len(steps):
                    if (label := steps[place + 1]) not in views.actions[view]:
                        raise PolicyError(unknown("action", label, views.actions[view]))
                    turns = knowledge.after(turns[view], views.actions[view].index(label))
            return infoset_name(steps), views.actions[view]

        return find

    def owner_finder(self) -> Callable[[str], int | None]:
        owners = sole_owners(self._game.views)
        return lambda infoset: owners.get(steps_of(self._as_written(infoset))[-1])

    def _as_written(self, typed: str) -> str:
        """With the usual spaces around each `>`, and three dots for an editor's ellipsis."""
        if not self._has_arrows:
            typed = SEPARATOR.join(map(str.strip, typed.split(">")))
        first, *others = typed.split(SEPARATOR)
        return ANY_HISTORY + others[0] if first == "…" and len(others) == 1 else typed

    @cached_property
    def _has_arrows(self) -> bool:
        """Whether a `>` may be part of a view or a label."""
        steps = (step for own in self._game.views for step in chain(own.names, *set(own.actions)))
        return any(">" in step for step in steps)


def _never_seen(player: int, steps: list[str]) -> PolicyError:
    *before, view = steps
    place = f"after {quoted(infoset_name(before))}" if before else "at their first move"
    return PolicyError(
        f"player {player + 1} never has the view {quoted(view)} {place}. For a mix that holds at "
        f"this view whatever came before, write {quoted(ANY_HISTORY + written(view))}"
    )
