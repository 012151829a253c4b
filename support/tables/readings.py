"""What happens where a file can be read in several ways: each is tried, and none is guessed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from ..errors import FormatError, InputError
from .options import TableOptions

Result = TypeVar("Result")
# For each reading, in words that follow "It can be read", the options that ask for it.
Ways = dict[str, Mapping[str, Any]]

_MOST_TRIES, _MOST_DOUBTS = 12, 4


class Doubt(FormatError):
    """Something that a file leaves open. Its reader raises this, and `settled` answers it."""

    def __init__(self, cause: str, ways: Ways, every_row_fits: bool = False) -> None:
        """Where `every_row_fits` the ways, reading only some of the rows is no further way."""
        super().__init__(cause)
        self.ways, self.every_row_fits = ways, every_row_fits

    def refusal(self) -> InputError:
        """Where no way works."""
        return self.__cause__ if isinstance(self.__cause__, InputError) else FormatError(str(self))


class Hint(Doubt):
    """A refusal with options that may help. Even if they all agree, none need be what is meant."""


class _Try(NamedTuple):
    words: tuple[str, ...]
    options: TableOptions
    result: Any = None
    error: InputError | None = None


def settled(
    read: Callable[[TableOptions], Result],
    name: str,
    options: TableOptions,
    meaning: Callable[[Result], Any],
) -> Result:
    """The one result that `read` can give, or a refusal with the options for each that it can.

    One damaged cell may be all that spoils a reading, so a doubt is settled only if every way
    works, and their results have the same `meaning`.
    """
    try:
        return read(options)
    except Doubt as raised:
        doubt = raised
    tries = list(islice(_tries(read, options, doubt), _MOST_TRIES))
    working = [each for each in tries if not each.error]
    failed = [each for each in tries if each.error]
    one_is_meant = len(doubt.ways) > 1 and not isinstance(doubt, Hint)
    if not working:
        if one_is_meant and failed[0].error:
            raise failed[0].error
        raise doubt.refusal()
    meanings = [meaning(each.result) for each in working]
    different = [each for at, each in enumerate(working) if meanings[at] not in meanings[:at]]
    if not one_is_meant:
        working = different
    elif len(different) == 1 and not failed and len(tries) < _MOST_TRIES:
        return working[0].result
    offers = (f"{', '.join(each.words)} ({each.options.spelt(name)})" for each in working)
    message = f"{str(doubt).rstrip('.')}. It can be read {' or '.join(offers)}."
    if one_is_meant and failed:
        message += f" Read {', '.join(failed[0].words)}, it fails: {failed[0].error}"
    raise FormatError(message)


def _tries(
    read: Callable, options: TableOptions, doubt: Doubt, words: tuple[str, ...] = ()
) -> Iterator[_Try]:
    """The outcome of each way out of the doubt, and out of those that it leads to."""
    for word, way in doubt.ways.items():
        said, told = (*words, word), replace(options, **way)
        try:
            yield _Try(said, told, read(told))
        except Doubt as further:
            far_fetched = isinstance(doubt, Hint) and isinstance(further, Hint)
            if further.ways and len(said) < _MOST_DOUBTS and not far_fetched:
                yield from _tries(read, told, further, said)
            else:
                yield _Try(said, told, error=further.refusal())
        except InputError as error:
            yield _Try(said, told, error=error)
