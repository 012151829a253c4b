"""The tensors on which networks are trained in OpenSpiel's games, and infosets named by them."""

from typing import Any

# The turn-based wrapper puts the mover and the observer, one-hot, before the game's own tensor.
_WRAPPERS_ENTRIES = 4


def has_tensors(game: Any) -> bool:
    kind = game.get_type()
    return bool(kind.provides_information_state_tensor or kind.provides_observation_tensor)


class Tensors:
    """What `rl_environment` gives: the information-state tensor, or else the observation's.

    `game` is turn-based. If `made_in_turns`, its tensors are those of the simultaneous game.
    """

    def __init__(self, game: Any, made_in_turns: bool) -> None:
        self._remembers = game.get_type().provides_information_state_tensor
        self._first = _WRAPPERS_ENTRIES if made_in_turns else 0

    def of(self, state: Any, player: int) -> list[float]:
        read = state.information_state_tensor if self._remembers else state.observation_tensor
        return read(player)[self._first :]

    def name(self, state: Any, player: int) -> str:
        """The places that are not 0, each with its entry unless that is 1: `4 13 22=0.5`."""
        return " ".join(
            str(place) if entry == 1 else f"{place}={entry:.9g}"
            for place, entry in enumerate(self.of(state, player))
            if entry
        )
