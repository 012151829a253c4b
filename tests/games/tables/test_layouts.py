"""A known table, in any supported layout, is read rightly or refused. None is misread."""

import random

import pytest
import written_tables

from nashcheck.compare.pairwise.results.sources import load_contest
from nashcheck.games import InputError, load_game
from nashcheck.games.dice.sources import load_dice
from nashcheck.games.policy import load_policy

KUHN = load_game("kuhn")


def matrix_in(path):
    game = load_game(path)
    rows = game.node(game.start).moves.values()
    leaves = [game.node(row).moves.values() for row in rows]
    return [[game.node(leaf).payoff for leaf in row] for row in leaves], game.notes


def dice_in(path):
    found = load_dice(path)
    return found.dice, found.notes


def margins_in(path):
    found = load_contest(path)
    rows = zip(found.names, found.margins, strict=True)
    pairs = {(a, b): m for a, row in rows for b, m in zip(found.names, row, strict=True) if a != b}
    return pairs, found.notes


def policy_in(path):
    found = load_policy(KUHN, path)
    mixes = {f"{card}|": found.strategies[0].mix(f"{card}|") for card in "JQK"}
    rounded = {name: {a: round(float(p), 9) for a, p in mix.items()} for name, mix in mixes.items()}
    return rounded, found.notes


KINDS = {
    "matrix": (written_tables.random_matrix, matrix_in),
    "dice": (written_tables.random_dice, dice_in),
    "results": (written_tables.random_results, margins_in),
    "ballots": (written_tables.random_ballots, margins_in),
    "policy": (written_tables.random_policy, policy_in),
}


def outcome(kind, seed, path):
    write, read = KINDS[kind]
    text, truth = write(random.Random(seed))
    path.write_bytes(text.encode())
    try:
        found, notes = read(path)
    except InputError as error:
        return "refused", text, str(error)
    if found == truth:
        return "right", text, notes
    # Such a form keeps the reading that it has always had, and says how to get the other.
    return "warned" if any("may be" in note for note in notes) else "misread", text, notes


@pytest.mark.parametrize("count", [120, pytest.param(3000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", KINDS)
def test_read_rightly_or_refused(tmp_path, kind, count):
    outcomes = [outcome(kind, seed, tmp_path / "table.txt") for seed in range(count)]
    assert [each for each in outcomes if each[0] == "misread"] == []
    right = [notes for verdict, _, notes in outcomes if verdict == "right"]
    assert len(right) > 0.85 * count
    assert all(sum(note.startswith("Read ") for note in notes) == 1 for notes in right)
