"""Saved solutions name their game by its fingerprint, so a released one may never change."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from saved_files import altered

from nashcheck.compare import verify
from nashcheck.games import PolicyError, load_game

RELEASED = {
    "kuhn": "a3970967acb330c7f9e1987a127d26576807a521edb08c0870680003f265384c",
    "leduc": "1082f26d925104958b70fe5c808393ef1e1b856a95cd78bb6b76305acf3457f6",
    "rps": "52768df754faa58640604d9d225e0ac028bef3b86e250789eb9cda853a26d1bb",
    "dice": "bfb7ca64a4642054d7ed6fdf8ca1bd27f211fb1c4151e99bc587da36612894ee",
    "liars-dice:2v1,sides=4,rule=normal": (
        "76754536b0cab8d526e29c6b89abd495e3d0d667361bc8ca5ec60e97c84ce255"
    ),
    "liars-dice:2v1,sides=4,rule=joker": (
        "b07ea979ff78fb30c95b1165bf35b088ee544fcabddfc85e0921c056f390f4ee"
    ),
    "liars-dice:2v1,sides=4,rule=stairs": (
        "5adc8105dd86a4ce91765a80fb96f6fa6bd2cb417e3c8756d79753a98d61d40c"
    ),
    "liars-dice:2v1,sides=4,rule=joker-stairs": (
        "bac5cd0cb43f4fbd6a0e80e8aef41dcefcc4ccebea15ca4b08a5018fc24667fa"
    ),
    "liars-dice:2v1,sides=4,rule=openspiel": (
        "ea864ce91fcbc29dce9a414e1054d74ec38184942f08e24252cc457deafb31fc"
    ),
    "liars-dice:2v1,sides=4,rule=wild-ones": (
        "e9f811ba14c823d8f70c57103717426db7ca4ba57b3258396f8fd4b00482bf4b"
    ),
    "liars-dice:2v1,sides=4,rule=perudo": (
        "22daabf68df42a61d5f82163ae279d3689c45a3a9e84b9c9b2dcdb76770ccb73"
    ),
    "liars-dice:2v1,sides=4,rule=bluff": (
        "68489e983884a38fd3bc230de71818d7c5ced79438b23c0ea899e1cbde1e544c"
    ),
    "liars-dice:2v1,sides=4,rule=dudo": (
        "aa655b7a56ff5ec8d6c5340147d2c342873a427a08e644433102737f6494f5f9"
    ),
    "liars-dice:2v1,sides=4,rule=openspiel-quantity": (
        "c1a442cc9dcffd9cbc4db89f6f2c33cb3f301d2c4340f7c3ef3167602f73baf2"
    ),
    "kuhn:cards=5": "b09be4486ceefa87299150908e72c652c508c6ce1a3d8c54e048911269a06811",
    "leduc:ranks=2,bets=3": "60f497d7b425c8ee5a7340969ec9126da79ad039e0c5a37f799a12f47c2cd5d5",
    "dark-hex:rule=classical,rows=2,columns=3": (
        "476537c48700e1bc8a33ea9b5d265912a6e59499f6923d7dac3950b41cc7ccac"
    ),
    "dark-hex:rule=abrupt,rows=2,columns=3": (
        "f854a19376a62c7411986c22463c37347775d0eac410823e99a006b2ba5df638"
    ),
    "phantom-ttt:rule=abrupt": ("84d80b1932a45b082fce8c68a18d5777c4bcc370bc0a90613ba4ef571879a40b"),
}
PUBLIC_SAMPLE = Path(__file__).parents[2] / "samples" / "public-v1.solution"


@pytest.mark.parametrize("name", RELEASED)
def test_a_built_in_game_keeps_its_fingerprint(name):
    assert load_game(name).fingerprint == RELEASED[name]


def test_a_stored_public_game_with_blockers_and_a_public_card_still_opens(tmp_path):
    with altered(PUBLIC_SAMPLE, tmp_path / "copy") as (header, _):
        assert header["game"]["form"] == "public"
    found = verify(PUBLIC_SAMPLE)
    assert found.verdict == "holds"
    assert found.lower == found.upper == Fraction(1, 2)


@pytest.mark.parametrize("seed", range(5))
def test_a_matrix_is_one_game_however_it_is_given(seed, tmp_path):
    array = np.random.default_rng(seed).integers(-4, 5, size=(3, 4)) / 2
    np.save(tmp_path / "m.npy", array)
    np.savetxt(tmp_path / "m.csv", array, delimiter=",")
    forms = [array.tolist(), array, np.asfortranarray(array, np.float32), list(array)]
    assert len({load_game(each).fingerprint for each in (*forms, *tmp_path.iterdir())}) == 1


def test_a_stored_solution_of_an_array_fits_the_array_and_the_list():
    path, rows = PUBLIC_SAMPLE.with_name("array-v1.solution"), [[3, -1], [-2, 1]]
    assert verify(path).exact == Fraction(1, 7)
    for game in (rows, np.array(rows)):
        assert verify(game, policy=path).verdict == "holds"
    with pytest.raises(PolicyError, match="of another game called matrix"):
        verify([[3, -1], [-2, 2]], policy=path)
