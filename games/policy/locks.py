"""Reads a policy as locks: each infoset that it names has its mix fixed."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from nashcheck.support.errors import PolicyError
from nashcheck.support.foreign import plain_data
from nashcheck.support.helper_modules import own_helpers
from nashcheck.support.python_source import attribute_of, python_name, run_file, users_code

from ..formats.saved import is_solution_file, read_saved
from ..forms import form_of
from ..game import Game
from ..lock import Lock
from ..locked import before_locks, with_locks
from ..strategy import GivenMix, Mix, Strategy
from . import read_policy
from .asking import strategy_of_function
from .fitting import NamedMixes, named_mixes


def locked_game(game: Game, policy: Any, max_nodes: int) -> Game:
    """`game` with these locks. Where it has a lock already, the new mix takes its place."""
    reader = _LockReader(before_locks(game), max_nodes)
    locks = {player: lock for player, lock in reader.locks(policy).items() if lock.count}
    if not locks:
        raise PolicyError(f"the lock names no infoset of {game.name}")
    form = form_of(reader.lockable)
    for player, earlier in game.locks.items():
        later = locks[player].mixes if player in locks else {}
        locks[player] = form.lock_from_mixes(player, earlier.mixes | later) if later else earlier
    locked = with_locks(reader.lockable, locks.values())
    locked.notes = (*game.notes, *reader.notes)
    return locked


def locked_at(game: Game, player: int, mixes: Mapping[str, Mix], max_nodes: int) -> Game:
    """`game` with one player's mixes locked too, wherever it has no lock yet."""
    reader = _LockReader(before_locks(game), max_nodes)
    earlier = game.locks[player].mixes if player in game.locks else {}
    lock = reader.lock_of_mixes(player, {**mixes, **earlier})
    locks = [each for each in {**game.locks, player: lock}.values() if each.count]
    return with_locks(reader.lockable, locks) if locks else game


class _LockReader:
    def __init__(self, game: Game, max_nodes: int) -> None:
        self._game, self._max_nodes = game, max_nodes
        self.lockable = form_of(game).lockable(max_nodes)
        if self.lockable is not game:
            self.lockable.flattened_from = game
        self._form = form_of(self.lockable)
        self.notes: list[str] = []

    def locks(self, policy: Any, players: Sequence[int] = (0, 1)) -> dict[int, Lock]:
        """Those of these players. A solution has `strategies`, and a best response a `strategy`."""
        policy = getattr(policy, "strategies", getattr(policy, "strategy", policy))
        if own := self._game.own_policy(policy):
            if own.game is not self._game:
                raise PolicyError(f"the lock has another betting tree than {self._game.name}")
            policy = own.profile
        if isinstance(policy, Mapping) and policy and policy.keys() <= {0, 1}:
            policy = [policy.get(0), policy.get(1)]
        if _is_pair(policy):
            return {p: self._seat(p, policy[p]) for p in players if policy[p] is not None}
        if isinstance(policy, Strategy):
            return {policy.player: self._whole(policy)}
        if callable(policy) and not hasattr(policy, "action_probabilities"):
            return {p: self._whole(strategy_of_function(self._game, p, policy)) for p in players}
        if isinstance(policy, str | os.PathLike):
            if (python := python_name(name := os.fsdecode(policy))) and not python.options:
                if not python.attribute:
                    raise PolicyError(f"name the function in {name}, as in {name}:play")
                file = os.path.expanduser(python.file)
                return self._of_python_file(file, python.attribute, players)
            if is_solution_file(name):
                return self.locks(read_saved(name)[2], players)
        data = plain_data(policy, (list, tuple, dict))
        named = read_policy(self._game, data, partial(named_mixes, self._game), self._max_nodes)
        self.notes += named.notes
        return {player: self._named(player, named) for player in named.mixes if player in players}

    def lock_of_mixes(self, player: int, mixes: Mapping[str, GivenMix]) -> Lock:
        by_infoset = form_of(self._game).mixes_to_lock(self.lockable, player, mixes)
        return self._form.lock_from_mixes(player, by_infoset)

    def _of_python_file(self, file: str, attribute: str, players: Sequence[int]) -> dict[int, Lock]:
        with own_helpers(file):
            policy = attribute_of(run_file(file), attribute)
            with users_code(f"{file}:{attribute}", PolicyError):
                return self.locks(policy, players)

    def _seat(self, player: int, policy: Any) -> Lock:
        if isinstance(policy, Mapping) and "players" not in policy:
            policy = {"players": [policy if p == player else None for p in (0, 1)]}
        if player not in (locks := self.locks(policy, (player,))):
            raise PolicyError(f"the lock for player {player + 1} has only the other player's mixes")
        return locks[player]

    def _named(self, player: int, named: NamedMixes) -> Lock:
        mixes = named.mixes[player]
        if player in named.sparse:  # It says what is played at every other infoset, too.
            return self._whole(form_of(self._game).strategy_from_mixes(player, mixes, sparse=True))
        return self.lock_of_mixes(player, mixes)

    def _whole(self, strategy: Strategy) -> Lock:
        theirs = strategy.game.unlocked or strategy.game
        if theirs.fingerprint not in (self._game.fingerprint, self.lockable.fingerprint):
            raise PolicyError(f"the lock is a strategy of {theirs.name}, not of {self._game.name}")
        return self._form.lock_of_strategy(strategy)


def _is_pair(policy: Any) -> bool:
    """Whether it holds a policy for each seat, and is not one table."""
    if not isinstance(policy, list | tuple) or len(policy) != 2:
        return False
    return not all(own is None or isinstance(own, Mapping | list | tuple) for own in policy)
