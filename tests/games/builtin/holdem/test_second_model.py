"""The betting and the range notation against short models, written from the rules alone."""

import random
from fractions import Fraction
from itertools import combinations

import pytest

from nashcheck.games import load_game
from nashcheck.games.builtin.holdem.ranges import read_range
from nashcheck.games.public.nodes import Fold, PublicChance, Showdown

RANKS = "23456789TJQKA"
PAIRS = list(combinations([rank + suit for rank in RANKS[::-1] for suit in "shdc"], 2))


def lines_of_model(pot, stack, blind, bets, raises, streets):
    """Each line of play, with what its loser pays. A fold by player 1 counts below 0."""

    def street(line, paid, left):
        if left and (paid < stack or left == streets):
            yield from move(line, paid, left, 0, [0, 0], blind)
        elif left:
            yield from street(line, paid, 0)
        else:
            yield line, Fraction(pot, 2) + paid

    def close(line, paid, left):
        return street(f"{line} 7d" if left == 2 else line, paid, left - 1)

    def move(line, paid, left, player, chips, least):
        high = max(chips)
        if high:
            yield f"{line} fold", (Fraction(pot, 2) + paid + min(chips)) * (1 if player else -1)
            yield from close(f"{line} call", paid + high, left)
        elif player:
            yield from close(f"{line} check", paid, left)
        else:
            yield from move(f"{line} check", paid, left, 1, chips, least)
        for size in (raises if high else bets) if high < stack - paid else ():
            total = stack
            if size.endswith("x"):
                total = high * Fraction(size[:-1])
            elif size.endswith("%"):
                total = high + Fraction(size[:-1]) / 100 * (pot + 2 * paid + 2 * high)
            total = min(max(int(total + Fraction(1, 2)), high + least), stack - paid)
            word = "allin" if total == stack - paid else f"{'raise' if high else 'bet'}{total}"
            yield from move(f"{line} {word}", paid, left, 1 - player, [high, total], total - high)

    return dict(street("", 0, streets))


def lines_of_game(game, state=0, line=""):
    node = game.graph.nodes[state]
    if isinstance(node, Fold | Showdown):
        yield line, node.payoff(0, 0)
        return
    for label, after in zip(game.graph.labels[state], game.graph.successors(state), strict=True):
        if label == "7d" or not isinstance(node, PublicChance):
            yield from lines_of_game(game, after, f"{line} {label}")


@pytest.mark.slow_after(15)
@pytest.mark.parametrize("seed", range(40))
def test_the_betting_of_a_random_spot(seed):
    chance, streets = random.Random(seed), 2 if seed % 8 == 0 else 1
    pot, blind = chance.randint(3, 41), chance.choice([1, 1, 4, 15])
    stack = chance.choice([0, 1, 7, pot, 2 * pot + 1, 4 * pot])
    bets = chance.sample(["1%", "12.5%", "33%", "50%", "51%", "150%", "allin"], 3)
    raises = chance.sample(["25%", "100%", "1.5x" if stack < 20 else "2.25x", "2.5x", "allin"], 2)
    game = load_game(
        f"holdem:board={'Ks9d5h2c' if streets == 2 else 'Ks9d5h2c7d'},oop=AsAh,ip=QsQh,pot={pot},"
        f"stack={stack},blind={blind},bets={'+'.join(bets)},raises={'+'.join(raises)}"
    )
    assert dict(lines_of_game(game)) == lines_of_model(pot, stack, blind, bets, raises, streets)


@pytest.mark.parametrize("kind", ["s", "o", ""])
def test_every_hand_and_run_of_two_ranks(kind):
    def combos(cells):
        return {
            a + b
            for a, b in PAIRS
            if (RANKS.index(a[0]), RANKS.index(b[0])) in cells
            and kind in ("", "s" if a[1] == b[1] else "o")
        }

    def name(high, low):
        return RANKS[high] + RANKS[low] + kind

    chance = random.Random(kind)
    for low, high in chance.sample(list(combinations(range(13), 2)), 25):
        end = chance.randint(0, low)
        kickers = {(high, each) for each in range(end, low + 1)}
        steps = {(high - step, low - step) for step in range(end + 1)}
        cases = {
            name(high, low): {(high, low)},
            name(low, high).lower(): {(high, low)},
            f"{name(high, low)}-{name(high, end)}": kickers,
            f"{name(high, end)}-{name(high, low)}": kickers,
            f"{name(high, low)}-{name(high - end, low - end)}": steps,
        }
        if high - low > 1:
            cases[f"{name(high, low)}+"] = {(high, each) for each in range(low, high)}
        if not kind:
            cases[f"{name(low, low)}+"] = {(each, each) for each in range(low, 13)}
            cases[f"{name(high, high)}-{name(low, low)}"] = {(e, e) for e in range(low, high + 1)}
        for token, cells in cases.items():
            assert read_range(f"{token}:0.25") == dict.fromkeys(combos(cells), 0.25), token
