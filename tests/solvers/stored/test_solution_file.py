import copy
import random
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from random_games import RandomGame
from saved_files import altered

from nashcheck.compare import verify
from nashcheck.games import FormatError, InputError, LiarsDice, load_game
from nashcheck.games.builtin.kuhn import Kuhn
from nashcheck.games.builtin.leduc import Leduc
from nashcheck.games.public.stored import DataPublicGame, public_game_as_data
from nashcheck.solvers import load_solution, solve
from nashcheck.solvers.stored import solution_file
from nashcheck.support.document.digits import interval_text

FORMS = ["builtin", "tree", "public", "house-rule"]
SAMPLES = Path(__file__).parents[2] / "samples"
ODD_VALUES = [
    None,
    -1,
    0,
    1,
    2,
    10**30,
    0.5,
    "",
    "x",
    "1/0",
    "-1",
    "1e999999999",
    [],
    [[]],
    {},
    True,
]


class Doubles(LiarsDice):
    def worth(self, hand, face):
        return 2 * hand.count(face) if face == 1 else hand.count(face)


class OwnKuhn(Kuhn):
    """A subclass is not built in, so it is stored whole."""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    games = {
        "builtin": "kuhn",
        "tree": RandomGame(3),
        "public": OwnKuhn(),
        "house-rule": Doubles(sides=2),
    }
    for form, game in games.items():
        solve(game, "glop", exact=form == "builtin").save(folder / f"{form}.solution")
    return {form: folder / f"{form}.solution" for form in games}


@pytest.mark.parametrize(
    ("sample", "value"),
    [
        ("kuhn", Fraction(-1, 18)),
        ("matrix", Fraction(1, 7)),
        ("house-rule", None),
        ("locked", Fraction(25, 3)),
    ],
)
def test_version_1_samples_still_verify(sample, value):
    found = verify(SAMPLES / f"{sample}-v1.solution")
    assert found.verdict == "holds"
    assert found.lower <= (value or solve(Doubles(sides=3), exact=True).exact) <= found.upper
    assert found.gap < 1e-9


@pytest.mark.parametrize("form", FORMS)
def test_each_fixture_has_the_form_of_its_name(saved, form, tmp_path):
    with altered(saved[form], tmp_path / "copy") as (header, _):
        assert header["game"]["form"] == form


def test_our_own_fault_is_not_called_damage(saved, monkeypatch):
    monkeypatch.setattr(solution_file, "check_mixes", lambda profile: profile[2])
    with pytest.raises(IndexError):
        load_solution(saved["tree"])


def test_a_later_version_is_refused(saved, tmp_path):
    with altered(saved["builtin"], tmp_path / "later") as (header, _):
        header["version"] = 3
    with pytest.raises(FormatError, match="upgrade"):
        load_solution(tmp_path / "later")


@pytest.mark.parametrize("form", FORMS)
def test_truncated_and_flipped_files_give_only_our_errors(saved, form, tmp_path):
    data, rng, path = saved[form].read_bytes(), random.Random(form), tmp_path / "bad.solution"
    for length in range(0, len(data), 61):
        path.write_bytes(data[:length])
        with pytest.raises(InputError):
            verify(path)
    sound = verify(saved[form])
    for _ in range(60):
        flipped = bytearray(data)
        flipped[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        path.write_bytes(flipped)
        try:
            assert verify(path) == sound
        except InputError:
            continue


def mutate(data, rng):
    """Replace one value somewhere in nested JSON data."""
    while True:
        key = rng.choice(list(data) if isinstance(data, dict) else range(len(data)))
        if not (isinstance(data[key], dict | list | tuple) and data[key] and rng.random() < 0.9):
            data[key] = copy.deepcopy(rng.choice(ODD_VALUES))
            return
        data[key] = data = list(data[key]) if isinstance(data[key], tuple) else data[key]


@pytest.mark.slow_cases("house-rule")
@pytest.mark.parametrize("form", FORMS)
def test_altered_contents_never_prove_a_false_value(saved, form, tmp_path):
    rng, path, sound = random.Random(form), tmp_path / "bad.solution", verify(saved[form])
    outcomes = set()
    for _ in range(60):
        with altered(saved[form], path) as (header, arrays):
            name = rng.choice(sorted(arrays))
            array, change = arrays[name], rng.randrange(10)
            if change < 5:
                mutate(header[rng.choice(["game", "run"])], rng)
            elif change < 8 and array.size:
                array.flat[rng.randrange(array.size)] = rng.choice([0, 1, 3, 49, 127])
            else:
                arrays[name] = rng.choice([array[1:], array[None], array * 1j, np.array(1)])
        try:
            found = verify(path)
        except InputError:
            outcomes.add("refused")
        else:
            outcomes.add(found.verdict)
            assert found.lower <= sound.upper
            assert sound.lower <= found.upper
    assert "refused" in outcomes


def first_with(data, key):
    return next(state for state in data["states"] if key in state)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data["hands"][0]["weights"].__setitem__(0, -1), "weight"),
        (lambda data: data["hands"][1]["names"].__setitem__(0, "Kh"), "names"),
        (lambda data: data["clashes"].append([0, -1]), "clashes"),
        (lambda data: first_with(data, "moves").update(player=2), "0 or 1"),
        (lambda data: first_with(data, "moves").update(default="shrug"), "default"),
        (lambda data: first_with(data, "moves")["moves"].append(("again", 0)), "back to itself"),
        (lambda data: first_with(data, "outcomes")["outcomes"].pop(), "not to 1"),
        (lambda data: first_with(data, "outcomes")["outcomes"][0].__setitem__(1, "-1/4"), "negat"),
        (lambda data: first_with(data, "payoffs")["classes"][0].pop(), "each hand"),
    ],
)
def test_a_stored_public_game_is_checked_like_any_input(change, message):
    data = public_game_as_data(Leduc())
    assert DataPublicGame(data).fingerprint == Leduc().fingerprint
    change(data)
    with pytest.raises(InputError, match=message):
        DataPublicGame(data)


def test_a_house_rule_is_stored_without_its_code(saved):
    loaded = load_solution(saved["house-rule"])
    assert not isinstance(loaded.game, Doubles)
    assert loaded.game.fingerprint == Doubles(sides=2).fingerprint
    assert loaded.game.fingerprint != load_game("liars-dice:sides=2").fingerprint


def test_a_saved_solution_is_known_by_its_content(saved, tmp_path):
    assert verify(shutil.copy(saved["tree"], tmp_path / "answer.json")).verdict == "holds"


def test_a_notebook_shows_names_as_text():
    solution = solve(RandomGame(3))
    solution.game.name = "<script>"
    page = solution._repr_html_()
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert interval_text(solution.lower, solution.upper) in page
