"""`evaluate`: a policy's value, its gap and its best responses."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from nashcheck.games import InputError, PolicyError
from nashcheck.games.catalog import load_unwatched
from nashcheck.games.game import MAX_NODES, Game
from nashcheck.games.strategy import Strategy, checked_player
from nashcheck.referee import Bounds, guarantee, measure, rounding_error
from nashcheck.referee.analysis.action_values import Loss
from nashcheck.referee.searching import Search
from nashcheck.solvers.loading import load_within, read_in_memory
from nashcheck.solvers.run.record import PRECISION, TIME_LIMIT
from nashcheck.solvers.run.settings import Settings
from nashcheck.support.document.display import Displayed
from nashcheck.support.numbers import float_above, float_below

from .asking import listed
from .budget import Budget
from .forms import EVALUATED_FORMS
from .population import Seats
from .response import BestResponse, leaks_used_by, response_to
from .seats import PolicyReader

# Until both best responses are known, the search for the value gets this share of the infosets.
_SHARE_FOR_VALUE = 0.05

Interval = tuple[float, float]
# One player's policy, listed or searched. None where time ran out in a game that has no search.
Side = Strategy | Search | None


@dataclass(frozen=True, eq=False)
class Evaluation(Displayed):
    """All values are the first player's. Those that need a policy that was not given are None."""

    game: Game
    value: float | None
    lower: float | None
    upper: float | None
    gap: float | None
    least_gap: float | None
    complete: bool
    asked: int
    # For each player, bounds on the payoff when their policy meets a best response.
    guarantees: tuple[Interval | None, Interval | None] = field(repr=False)
    value_bounds: Interval | None
    # Why a search is not complete.
    reason: str | None = None
    # `lower` and `upper` as fractions, if those were asked for.
    fractions: tuple[Fraction, Fraction] | None = field(default=None, repr=False)
    notes: tuple[str, ...] = ()
    _sides: dict[int, Side] = field(default_factory=dict, repr=False)
    _responses: dict[int, BestResponse] = field(default_factory=dict, repr=False)

    @property
    def exploitability(self) -> float | None:
        return None if self.gap is None else self.gap / 2

    def best_response(self, player: int) -> BestResponse:
        """The best response of `player` to the other's policy. It is itself a policy."""
        return self._response_to(1 - checked_player(player))

    def leaks(self, player: int) -> list[Loss]:
        """The infosets at which the policy of `player` loses most to its best response."""
        return leaks_used_by(self._response_to(checked_player(player)))

    def was_read(self, player: int) -> bool:
        """Whether that player's policy was given and read in time, as `leaks` needs."""
        return self._sides.get(player) is not None

    def _response_to(self, player: int) -> BestResponse:
        if (side := self._sides.get(player)) is None:
            why = "was not read in time" if player in self._sides else "was not given"
            raise PolicyError(f"that needs the policy of player {player}, which {why}")
        if player not in self._responses:
            self._responses[player] = response_to(self.game, side)
        return self._responses[player]


def evaluate(
    game: Any,
    policy: Any,
    *,
    time_limit: float | None = None,
    precision: float | None = None,
    memory_limit: float | None = None,
    exact: bool = False,
    max_nodes: int = MAX_NODES,
    on_progress: Callable[[Evaluation], Any] | None = None,
) -> Evaluation:
    """How much a policy gives up to its best responses. Load the game once, to call this often.

    `policy` is a function of a batch of infosets, anything that `verify` takes, a pair with one
    for each player, or a population as a list of `(weight, policy)`. Where the game is too large
    to list, a search runs until `gap - least_gap <= precision`, or until a limit.
    """
    settings = Settings(
        time_limit=time_limit, memory_limit=memory_limit, exact=exact, max_nodes=max_nodes
    )
    game, budget = loaded(game, settings), Budget(settings, precision)
    if dumped := read_in_memory(game.own_policy, policy, settings):
        game, policy = dumped.game, dumped.profile

    def enough(found: Evaluation) -> bool:
        if on_progress:
            on_progress(found)
        width = sum(high - low for low, high in filter(None, found.guarantees))
        if found.gap is not None and found.least_gap is not None:
            width = found.gap - found.least_gap
        return precision is not None and width <= precision

    with PolicyReader(game, max_nodes, keep_fractions=exact) as reader:
        seats = read_in_memory(reader.seats, policy, settings)
        sides = {player: listed(game, player, own, budget) for player, own in seats.items()}
        return evaluation(game, seats, sides, budget, enough, reader.remarks(seats))


def loaded(game: Any, settings: Settings) -> Game:
    """A game that is loaded already needs no watching, which would cost more than judging it."""
    if isinstance(game, Game):
        return load_unwatched(game, settings.max_nodes)
    return load_within(game, settings)


def evaluation(
    game: Game,
    seats: Seats,
    strategies: dict[int, Strategy | None],
    budget: Budget,
    enough: Callable[[Evaluation], bool],
    notes: tuple[str, ...] = (),
) -> Evaluation:
    """Searches the seats that have no strategy, until the figures are `enough`."""
    first, second = strategies.get(0), strategies.get(1)
    if first is not None and second is not None:
        return _of_profile(first, second, budget, notes)
    if budget.settings.exact:
        raise InputError("exact=True needs policies for both players, in a game that can be listed")
    known = {p: _guarantee(each) for p, each in strategies.items() if each is not None}
    searches: dict[int, Search] = {}
    self_play = None
    if len(known) < len(seats) and (searches_of := EVALUATED_FORMS.of(game).searches):
        start = searches_of(game, seats, budget)
        searches = {p: start.for_response_to(p) for p in seats if p not in known}
        self_play = start.for_value() if len(seats) == 2 else None

    def so_far(reason: str | None = None) -> Evaluation:
        found = dict.fromkeys(seats, game.payoff_range) | known
        found |= {player: search.bounds for player, search in searches.items()}
        complete = all(p in known or (p in searches and searches[p].complete) for p in seats)
        value = gap = least = within = None
        if len(found) == 2:
            low, high = self_play.bounds if self_play else game.payoff_range
            within = (max(low, found[0][0]), min(high, found[1][1]))
            value = sum(within) / 2
            least, gap = gap_bounds(found[0], found[1])
        return Evaluation(
            game,
            value,
            lower=found[0][0] if 0 in found else None,
            upper=found[1][1] if 1 in found else None,
            gap=gap,
            least_gap=least,
            complete=complete,
            asked=budget.asked,
            guarantees=(found.get(0), found.get(1)),
            value_bounds=within,
            reason=None if complete else reason,
            notes=notes,
            _sides={**strategies, **searches},
        )

    running = [each for each in (*searches.values(), self_play) if each]
    with budget.searching(running):
        while not budget.stopped():
            waiting = [each for each in running if not each.complete]
            if not waiting:
                break
            if enough(found := so_far()) and not found.complete:
                return so_far(PRECISION)
            neediest = min(waiting, key=lambda each: _asked_per_width(each, each is self_play))
            neediest.step(budget.stopped)
    return so_far(budget.stopped() or TIME_LIMIT)


def _of_profile(
    first: Strategy, second: Strategy, budget: Budget, notes: tuple[str, ...]
) -> Evaluation:
    bounds = measure((first, second), budget.settings.exact)
    guarantees = (
        _around(0, bounds.lower, bounds.rounding),
        _around(1, bounds.upper, bounds.rounding),
    )
    return Evaluation(
        first.game,
        bounds.value,
        bounds.lower,
        bounds.upper,
        bounds.gap,
        least_gap=max(0.0, _down(guarantees[1][0] - guarantees[0][1])),
        complete=True,
        asked=budget.asked,
        guarantees=guarantees,
        value_bounds=value_bounds(bounds, first, second),
        fractions=bounds.fractions,
        notes=notes,
        _sides={0: first, 1: second},
    )


def gap_bounds(first: Interval, second: Interval) -> Interval:
    """The least and the most that the gap can be, given bounds on each player's guarantee."""
    least = float_below(Fraction(second[0]) - Fraction(first[1]))
    return max(0.0, least), float_above(Fraction(second[1]) - Fraction(first[0]))


def value_bounds(bounds: Bounds, first: Strategy, second: Strategy) -> Interval:
    """A profile's value rounds as both best responses do, and once more for each term in it."""
    terms = first.size + second.size
    error = 2 * bounds.rounding + terms * math.ulp(2 * first.game.payoff_scale)
    return _down(bounds.value - error), _up(bounds.value + error)


def _asked_per_width(search: Search, for_value: bool) -> float:
    """The search with the least of this goes next: the wider its bounds, the more it may ask."""
    low, high = search.bounds
    share = _SHARE_FOR_VALUE if for_value else 1
    return (search.asked + 1) / (share * (high - low + search.rounding))


def _guarantee(strategy: Strategy) -> Interval:
    return _around(strategy.player, float(guarantee(strategy)), rounding_error(strategy))


def _around(player: int, secured: float, rounding: float) -> Interval:
    """Where the true guarantee lies, given the referee's, which was widened by `rounding`."""
    error = 2 * rounding
    return (_down(secured - error), secured) if player else (secured, _up(secured + error))


def _up(number: float) -> float:
    return math.nextafter(math.nextafter(number, math.inf), math.inf)


def _down(number: float) -> float:
    return -_up(-number)
