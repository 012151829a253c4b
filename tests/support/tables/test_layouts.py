"""A known table is read as meant, or refused with an option that reads it as meant."""

import random
import re

import pytest
import written_tables

from nashcheck.games import InputError, load_game
from nashcheck.games.dice.sources import load_dice
from nashcheck.games.policy import load_policy
from nashcheck.support.tables.options import TableOptions

KUHN = load_game("kuhn")


def matrix_in(path, option):
    game = load_game(option or path)
    rows = [game.node(row).moves.values() for row in game.node(game.start).moves.values()]
    return [[game.node(leaf).payoff for leaf in row] for row in rows]


def dice_in(path, option):
    return load_dice(path, TableOptions(**dict(re.findall(r"--(\w+) (\S+)", option)))).dice


def policy_in(path, option):
    [strategy] = load_policy(KUHN, option or path).strategies
    mixes = {f"{card}|": strategy.mix(f"{card}|") for card in "JQK"}
    return {name: {a: round(float(p), 9) for a, p in mix.items()} for name, mix in mixes.items()}


KINDS = {
    "matrix": (written_tables.random_matrix, matrix_in),
    "dice": (written_tables.random_dice, dice_in),
    "policy": (written_tables.random_policy, policy_in),
}


def outcome(kind, seed, path):
    write, read = KINDS[kind]
    written = write(random.Random(seed))
    path.write_bytes(written.text.encode())
    try:
        return "read" if read(path, "") == written.truth else "misread"
    except InputError as error:
        options = re.findall(r"\((--[^)]*|\S*table.txt,[^)]*)\)", str(error))
    readings = [read(path, option) for option in options]  # No printed option may fail.
    if written.damaged:
        return "damaged"
    return "read with an option" if written.truth in readings else "no way out"


@pytest.mark.parametrize("count", [60, pytest.param(5000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", KINDS)
def test_read_as_meant_or_refused(tmp_path, kind, count):
    outcomes = [outcome(kind, seed, tmp_path / "table.txt") for seed in range(count)]
    faults = {seed: each for seed, each in enumerate(outcomes) if each in ("misread", "no way out")}
    assert faults == {}
    assert outcomes.count("read") > count / 2


def test_a_comma_in_a_name_parts_nothing_after_an_empty_first_column(tmp_path):
    (path := tmp_path / "table.txt").write_text(";Zoe: 0 2 3\n;Lee, Ann: 2 4 7\n")
    assert dice_in(path, "") == {"Zoe": (0, 2, 3), "Lee, Ann": (2, 4, 7)}


@pytest.mark.slow_cases("0-3", "0-9", "-1-1")
@pytest.mark.parametrize(("least", "most"), [(0, 1), (-1, 1), (0, 3), (-5, 5), (0, 9)])
def test_a_bare_grid_is_seldom_refused(tmp_path, least, most):
    rng, path, refused = random.Random(most), tmp_path / "table.txt", 0
    for _ in range(200):
        height, width = rng.randint(2, 6), rng.randint(2, 6)
        matrix = [[rng.randint(least, most) for _ in range(width)] for _ in range(height)]
        path.write_text("\n".join(",".join(map(str, row)) for row in matrix))
        try:
            assert matrix_in(path, "") == matrix
        except InputError:
            refused += 1
    assert refused <= 4
