"""`evaluate`: a policy's value, its gap and its best responses."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Real
from typing import Any

from nashcheck.games import InputError, PolicyError
from nashcheck.games.analysis.action_values import Loss
from nashcheck.games.catalog import load_unwatched
from nashcheck.games.game import MAX_NODES, Game
from nashcheck.games.policy.whole_game import whole_game
from nashcheck.games.public.game import PublicGame
from nashcheck.games.referee import Bounds, guarantee, measure, rounding_error
from nashcheck.games.referee.search import Search
from nashcheck.games.strategy import Strategy
from nashcheck.games.support.numbers import float_above, float_below
from nashcheck.solvers.loading import load_within
from nashcheck.solvers.run.record import PRECISION, TIME_LIMIT
from nashcheck.solvers.run.settings import Settings

from .asking import can_list, for_search, listed
from .budget import Budget
from .response import BestResponse, Exploit
from .seats import PolicyReader, Seats

# A search that is given neither a time limit nor a precision ends after this many seconds.
SEARCH_SECONDS = 60.0
# Until both best responses are known, the search for the value gets this share of the infosets.
_SHARE_FOR_VALUE = 0.05

Interval = tuple[float, float]
# One player's policy, listed or searched. None where time ran out in a game that has no search.
Side = Strategy | Search | None


@dataclass(frozen=True, eq=False)
class Evaluation:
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
    value_bounds: Interval | None = field(repr=False)
    # Why a search is not complete.
    reason: str | None = None
    # `lower` and `upper` as fractions, if those were asked for.
    fractions: tuple[Fraction, Fraction] | None = field(default=None, repr=False)
    notes: tuple[str, ...] = field(default=(), repr=False)
    _sides: dict[int, Side] = field(default_factory=dict, repr=False)
    _exploits: dict[int, Exploit] = field(default_factory=dict, repr=False)

    @property
    def exploitability(self) -> float | None:
        return None if self.gap is None else self.gap / 2

    def best_response(self, player: int) -> BestResponse:
        """The best response of `player` to the other's policy. It is itself a policy."""
        return self._exploit(player, of=False).response

    def leaks(self, player: int) -> list[Loss]:
        """The infosets at which the policy of `player` loses most to its best response."""
        return self._exploit(player, of=True).leaks()

    def _exploit(self, player: int, of: bool) -> Exploit:
        if player not in (0, 1):
            raise InputError(f"the player must be 0 or 1, not {player!r}")
        if (side := self._sides.get(owner := player if of else 1 - player)) is None:
            why = "was not read in time" if owner in self._sides else "was not given"
            raise PolicyError(f"that needs the policy of player {owner}, which {why}")
        if owner not in self._exploits:
            self._exploits[owner] = Exploit(self.game, side)
        return self._exploits[owner]

    def _repr_html_(self) -> str:
        from .pages import evaluation_html

        return evaluation_html(self)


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
    check_precision(precision)
    game, budget = loaded(game, settings), Budget(settings)

    def enough(found: Evaluation) -> bool:
        if on_progress:
            on_progress(found)
        doubt = sum(high - low for low, high in filter(None, found.guarantees))
        if found.gap is not None and found.least_gap is not None:
            doubt = found.gap - found.least_gap
        return precision is not None and doubt <= precision

    with PolicyReader(game, max_nodes, keep_fractions=exact) as reader:
        seats = reader.seats(policy)
        sides = {player: listed(game, player, own, budget) for player, own in seats.items()}
        if time_limit is None and precision is None:
            budget.limit = budget.seconds + SEARCH_SECONDS
        return evaluation(game, seats, sides, budget, enough, reader.remarks(seats))


def check_precision(precision: Any) -> None:
    if precision is not None and not (
        isinstance(precision, Real) and 0 <= float(precision) < math.inf
    ):
        raise InputError(f"the precision must be a number, 0 or more, not {precision!r}")


def loaded(game: Any, settings: Settings) -> Game:
    """A game that is loaded already needs no watching, which would cost more than judging it."""
    return (
        load_unwatched(game, settings.max_nodes)
        if isinstance(game, Game)
        else load_within(game, settings)
    )


def evaluation(
    game: Game,
    seats: Seats,
    strategies: dict[int, Strategy | None],
    budget: Budget,
    enough: Callable[[Evaluation], bool],
    notes: tuple[str, ...] = (),
) -> Evaluation:
    """Searches the seats that have no strategy, until the figures are `enough`."""
    sides: dict[int, Side] = dict(strategies)
    first, second, exact = strategies.get(0), strategies.get(1), budget.settings.exact
    if first is not None and second is not None:
        bounds = measured(first, second, budget)
        doubt = 2 * bounds.rounding
        pair = (
            (bounds.lower, _up(bounds.lower + doubt)),
            (_down(bounds.upper - doubt), bounds.upper),
        )
        least = max(0.0, _down(pair[1][0] - pair[0][1]))
        figures = (bounds.value, bounds.lower, bounds.upper, bounds.gap, least, True, budget.asked)
        value = value_bounds(bounds, first, second)
        return Evaluation(game, *figures, pair, value, None, bounds.fractions, notes, sides)
    if exact:
        raise InputError("exact=True needs policies for both players, in a game that can be listed")
    known = {p: _guarantee(each) for p, each in strategies.items() if each is not None}
    searches, play = [], None
    if isinstance(game, PublicGame) and len(known) < len(seats):
        members = {p: for_search(game, own, budget) for p, own in seats.items()}
        searches = [Search(game, p, {p: members[p]}) for p in seats if p not in known]
        sides |= {each.player: each for each in searches}
        play = Search(game, 0, members) if len(seats) == 2 else None
    running = [*searches, play] if play else searches
    budget.bytes = lambda: sum(each.bytes for each in running)

    def so_far(reason: str | None = None) -> Evaluation:
        found = dict.fromkeys(seats, game.payoff_range) | known
        found |= {each.player: each.bounds for each in searches}
        complete = len(known) + sum(each.complete for each in searches) == len(seats)
        first, second = pair = (found.get(0), found.get(1))
        value = gap = least = within = None
        if first and second:
            low, high = play.bounds if play else game.payoff_range
            within = (max(low, first[0]), min(high, second[1]))
            value = sum(within) / 2
            gap = float_above(Fraction(second[1]) - Fraction(first[0]))
            least = max(0.0, float_below(Fraction(second[0]) - Fraction(first[1])))
        figures = (value, first and first[0], second and second[1], gap, least)
        reason = None if complete else reason
        return Evaluation(
            game, *figures, complete, budget.asked, pair, within, reason, None, notes, sides
        )

    with budget.keeping_results():
        while (waiting := [each for each in running if not each.complete]) and not budget.stopped():
            if enough(found := so_far()) and not found.complete:
                return so_far(PRECISION)
            min(waiting, key=lambda each: _served(each, each is play)).step(budget.stopped)
    return so_far(budget.stopped() or TIME_LIMIT)


def measured(first: Strategy, second: Strategy, budget: Budget) -> Bounds:
    if budget.settings.exact or not can_list(first.game, budget):
        return measure((first, second), budget.settings.exact)
    return whole_game(first.game).measure(first, second)


def value_bounds(bounds: Bounds, first: Strategy, second: Strategy) -> Interval:
    """A profile's value rounds as both best responses do, and once more for each term in it."""
    terms = first.probabilities.size + second.probabilities.size
    doubt = 2 * bounds.rounding + terms * math.ulp(2 * first.game.payoff_scale)
    return _down(bounds.value - doubt), _up(bounds.value + doubt)


def _served(search: Search, for_value: bool) -> float:
    """The search with the least of this goes next: the more doubt it has, the more it may ask."""
    low, high = search.bounds
    share = _SHARE_FOR_VALUE if for_value else 1
    return (search.asked + 1) / (share * (high - low + search.rounding))


def _guarantee(strategy: Strategy) -> Interval:
    secured, doubt = float(guarantee(strategy)), 2 * rounding_error(strategy)
    return (_down(secured - doubt), secured) if strategy.player else (secured, _up(secured + doubt))


def _up(number: float) -> float:
    return math.nextafter(math.nextafter(number, math.inf), math.inf)


def _down(number: float) -> float:
    return -_up(-number)
