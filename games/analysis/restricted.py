"""The part of a game that one player's strategy can reach, against an opponent free to do anything.

A sparse strategy reaches little, so this is a sequence form even where the whole game has none.
"""

from functools import cached_property

import numpy as np

from ..definition import TERMINAL
from ..errors import TooLargeError
from ..game import count_text
from ..public.histories import PublicTree
from ..public.strategy import PublicStrategy
from ..referee.public import reach_of
from ..sequence_form import PublicSequenceForm, SequenceForm, Treeplex, compile_game
from ..strategy import Strategy
from ..support.arrays import offsets, runs

# Public histories times hands. Each costs about 60 bytes.
MAX_CELLS = 50_000_000


class RestrictedGame:
    """A sequence form seen by the restricted `player`, whose payoff is the first's times `sign`."""

    def __init__(self, form: SequenceForm, player: int) -> None:
        self.form, self.player, self.sign = form, player, 1 - 2 * player
        self.hero = player
        self.own, self.other = form.players[player], form.players[1 - player]

    def behaviour(self, strategy: Strategy) -> np.ndarray:
        """Either player's strategy over this form's sequences, in floats."""
        weights = self.form.behaviour(strategy).astype(np.float64)
        return self.form.players[strategy.player].behaviour(weights)

    def gains(self, player: int, opposing_plan: np.ndarray) -> np.ndarray:
        """The restricted player's payoff at the endings right after each sequence of `player`."""
        form = self.form
        if not isinstance(form, PublicSequenceForm):
            return self.sign * ((form.A.T if player else form.A) @ opposing_plan)
        payoffs, sums, terms = self.public.game.graph.payoffs, [], []
        for ending, sequences in self._ending_sequences.items():
            sums.append(sequences[player])
            terms.append(payoffs.values(player, ending, opposing_plan[sequences[1 - player]]))
        gains = np.bincount(np.vstack(sums).ravel(), np.vstack(terms).ravel(), form.shape[player])
        return gains if player == self.player else -gains

    def ending_payoffs(self, plans: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """What each of `endings` adds to the restricted player's payoff, in a public game."""
        payoffs = self.public.game.graph.payoffs
        return self.sign * np.concatenate(
            [
                (plans[0][first] * payoffs.values(0, ending, plans[1][second])).sum(axis=1)
                for ending, (first, second) in self._ending_sequences.items()
            ]
        )

    @property
    def public(self) -> PublicSequenceForm:
        assert isinstance(self.form, PublicSequenceForm)
        return self.form

    @cached_property
    def endings(self) -> np.ndarray:
        """The tree's leaves, grouped by state."""
        tree = self.public.tree
        leaves = np.flatnonzero(tree.kind == TERMINAL)
        return leaves[np.argsort(tree.state[leaves], kind="stable")]

    @cached_property
    def _ending_sequences(self) -> dict[int, list[np.ndarray]]:
        """For each ending in the tree, both players' sequences there, by leaf and hand."""
        form, tree = self.public, self.public.tree
        return {
            int(tree.graph.ending[state]): [
                form.sequences_after(p, tree.by_state[state]) for p in (0, 1)
            ]
            for state in np.unique(tree.state[self.endings])
        }


def restricted_game(strategy: Strategy) -> RestrictedGame:
    """All that can happen to a strategy. Raises `TooLargeError` past `MAX_CELLS`."""
    if not isinstance(strategy, PublicStrategy):
        return RestrictedGame(compile_game(strategy.game), strategy.player)
    graph = strategy.game.graph
    if (entries := len(graph.kind) * graph.hand_count[0] * graph.hand_count[1]) > MAX_CELLS:
        raise _too_large(entries, "pairs of hands and public states")
    reach, row = reach_of(strategy, exact=False)
    tree = one_sided_tree(strategy.tree, strategy.player, kept=reach.max(axis=1)[row] > 0)
    return RestrictedGame(PublicSequenceForm(strategy.game, tree), strategy.player)


def one_sided_tree(
    guide: PublicTree, player: int, kept: np.ndarray | None = None, opened: np.ndarray | None = None
) -> PublicTree:
    """Every move of chance and the opponent, and the player's moves in `guide`, else the default.

    Two masks over the guide's nodes change the player's moves: only those into `kept` nodes stay,
    and at `opened` nodes all are added.
    """
    graph = guide.graph
    # One more entry answers for node -1, which is outside the guide.
    kept = np.append(np.ones(len(guide), bool) if kept is None else kept, False)
    opened = np.append(np.zeros(len(guide), bool) if opened is None else opened, False)
    parents, moves = [np.array([-1])], [np.array([-1])]
    states, twins, first = np.array([0]), np.array([0]), 0
    while states.size:
        counts = graph.move_count[states]
        source = np.repeat(np.arange(len(states)), counts)
        move = runs(np.zeros_like(counts), counts)
        twin = guide.child(twins[source], move)
        silent = np.bincount(source, kept[twin], len(states)) == 0
        taken = ((graph.kind[states] != player) | opened[twins])[source] | kept[twin]
        taken |= silent[source] & (move == graph.default[states][source])
        parents.append(first + source[taken])
        moves.append(move[taken])
        first += len(states)
        states = graph.target[graph.first_edge[states[source[taken]]] + move[taken]]
        twins = twin[taken]
        if (cells := (first + len(states)) * max(graph.hand_count)) > MAX_CELLS:
            raise _too_large(cells, "pairs of a hand and a history")
    return PublicTree(graph, np.concatenate(parents), np.concatenate(moves))


def trembling_values(treeplex: Treeplex, gains: np.ndarray, tremble: float) -> np.ndarray:
    """Each sequence's gain plus what follows, for a player who minimises it but, with the chance
    `tremble` at each decision, moves at random. Entry 0 is the total."""
    values = gains.copy()
    for infosets, sequences in reversed(treeplex.levels):
        widths, options = treeplex.widths[infosets], values[sequences]
        starts = offsets(widths)[:-1]
        least, mean = (
            np.minimum.reduceat(options, starts),
            np.add.reduceat(options, starts) / widths,
        )
        np.add.at(values, treeplex.parent[infosets], (1 - tremble) * least + tremble * mean)
    return values


def _too_large(count: int, what: str) -> TooLargeError:
    return TooLargeError(
        f"the strategy meets at least {count_text(count)} {what}, and the limit is {MAX_CELLS:,}"
    )
