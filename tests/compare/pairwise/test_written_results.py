"""Known results, in any documented layout, are read as meant or refused. None is misread."""

import random
from collections import Counter

import pytest
from written_results import LAYOUTS, NAMES, ODD, dressed, margins_in, offers

from nashcheck.games import InputError


def written(layout, seed):
    rng = random.Random(seed)
    names = rng.sample(rng.choice(NAMES), rng.randint(3, 5))
    return rng, *layout(rng, names)


def outcome(layout, seed, path):
    rng, rows, meant, _ = written(layout, seed)
    path.write_bytes(dressed(rng, rows).encode())
    try:
        return "read" if margins_in(path) == meant else "misread"
    except InputError as error:
        offered = [margins_in(path, flags) for flags in offers(error)]
        return "offered" if meant in offered else "refused"


def outcome_with_an_odd_cell(layout, seed, path):
    """A cell that still is a result may change its own pair's margin, and no other."""
    rng, rows, meant, spots = written(layout, seed)
    if spots and rng.random() < 0.8:
        (row, column), pair = rng.choice([*spots.items()])
        rows[row][column] = rng.choice(ODD)
    else:
        row, pair = rng.choice(rows), ()
        row[rng.randrange(len(row))] = "#REF!"
    path.write_bytes(dressed(rng, rows).encode())
    try:
        found = margins_in(path)
    except InputError:
        return "refused"
    same = found.keys() == meant.keys() and all(
        found[p] == meant[p] for p in meant if {*p} != {*pair}
    )
    return "read" if same else "misread"


COUNTS = [15, pytest.param(2000, marks=pytest.mark.slow)]


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_read_as_meant_or_with_a_printed_option(tmp_path, layout, count):
    outcomes = {seed: outcome(layout, seed, tmp_path / "results.txt") for seed in range(count)}
    assert {seed: said for seed, said in outcomes.items() if said not in ("read", "offered")} == {}
    assert Counter(outcomes.values())["read"] > count / 2


@pytest.mark.parametrize("count", COUNTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_odd_cell_changes_the_meaning_of_no_other(tmp_path, layout, count):
    path = tmp_path / "results.txt"
    assert [s for s in range(count) if outcome_with_an_odd_cell(layout, s, path) == "misread"] == []
