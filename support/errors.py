"""What is wrong with a user's input. The command line prints these and exits with 2."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input of any kind. The message names the cause and the place."""


class FormatError(InputError):
    """A file that does not follow its format."""


class PlayerCountError(InputError):
    """A game that does not have exactly two players."""


class NotConstantSumError(InputError):
    """A game whose two payoffs do not add to the same sum at every leaf."""


class ImperfectRecallError(InputError):
    """A game in which a player forgets what they knew or did."""


class InfosetActionsError(InputError):
    """An infoset that has no action, or whose actions differ between its nodes."""


class ProbabilityError(InputError):
    """Chance probabilities that are negative, or miss 1 by more than rounding."""


class NumberError(InputError):
    """NaN, infinity, something that is no number, or a number too large to work with."""


class EndlessGameError(InputError):
    """A game with a cycle, or a line of play that never ends."""


class TooLargeError(InputError):
    """A game, or a form of it, that is past a stated size limit."""


class LimitError(TooLargeError):
    """Loading that was stopped. `reason` is "time limit" or "memory limit"."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class PolicyError(InputError):
    """A strategy that does not fit its game, or is not a probability distribution."""


class WriteError(InputError):
    """A write that the system refused, as when the disk is full."""


class KeptError(InputError):
    """A file that an output may not replace."""


class WorseError(KeptError):
    """A saved solution that is kept, as it is better than the new one."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Puts `place` before the message of any `InputError` from the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
