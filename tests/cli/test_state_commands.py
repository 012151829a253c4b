"""`show`, `play` and pages, for state games."""

import io
from xml.etree import ElementTree

import pytest

from nashcheck.compare.evaluating.wording import leak_text
from nashcheck.games import load_game
from nashcheck.referee.analysis.action_values import Loss
from nashcheck.solvers import solve

HEX = "dark-hex:rows=2,columns=2"
DOORS = """
from nashcheck.games import Chance, Decision, StateGame, Terminal

class Doors(StateGame):
    start = ()

    def node(self, state):
        if not state:
            return Chance([(0.5, ("dark",)), (0.5, ("lit",))])
        if len(state) == 3:
            return Terminal(int(state[1] == state[2]))
        player = len(state) - 1
        return Decision(player, (state[0], player), {door: (*state, door) for door in "LR"})

class Drawn(Doors):
    def draw_view(self, player, view):
        return f"[{view[0]}]\\n L R"

class Remembered(Doors):
    def node(self, state):
        if len(state) == 2:
            return Decision(0, "hall", {door: (*state, door) for door in "LR"})
        return super().node(state)

class Broken(Doors):
    def draw_view(self, player, view):
        return view[2]
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    solve(HEX, "highs").save(path := tmp_path_factory.mktemp("hex") / "hex.solution")
    return path


@pytest.fixture
def doors(tmp_path):
    (path := tmp_path / "doors.py").write_text(DOORS)
    return path


def test_show_draws_the_board_that_the_player_knows(cli, saved):
    shown = cli("show", saved, "--after", "1 1", "--depth", 1, "--player", 2)
    assert "\n0 x " in shown.out
    assert "\n 2 3" in shown.out
    infosets = cli("show", saved, "--after", "1 1", "--player", 2, "--json").json["infosets"]
    assert infosets[0]["infoset"] == "../.. > 1 > .x/.."


def test_play_draws_it_and_hides_the_rest(cli, saved, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\n1\n2\n0\n3\n"))
    played = cli("play", saved, "--seat", 2, "--rounds", 1, "--seed", 0)
    assert "You see:\n  0 1\n   2 3\nYour move" in played.out
    assert "You lose 1." in played.out


def test_a_users_views_are_named_or_drawn(cli, doors):
    named = cli("show", f"{doors}:Doors", "-s", "highs")
    assert "seeing \"('lit', 1)\"" in named.out
    drawn = cli("show", f"{doors}:Drawn", "-s", "highs")
    assert "[lit]   L 50%\n L R    R 50%" in drawn.out
    broken = cli("show", f"{doors}:Broken", "-s", "highs")
    assert (broken.code, "`draw_view` raised IndexError" in broken.err) == (2, True)


def test_the_picture_and_the_page_hold_the_boards(cli, saved, tmp_path):
    assert cli("show", saved, "--player", 1, "--picture", tmp_path / "a.svg").code == 0
    texts = ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}text")
    assert {"Player 1's first decisions", "first move", "x"} <= {each.text for each in texts}
    assert cli("report", saved, "-o", tmp_path / "a.html").code == 0
    assert "first decisions" in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_panels_that_look_alike_say_what_was_seen_before(cli, doors, tmp_path):
    cli("show", f"{doors}:Remembered", "-s", "highs", "--picture", tmp_path / "a.svg")
    texts = ElementTree.parse(tmp_path / "a.svg").iter("{http://www.w3.org/2000/svg}text")
    earlier = sorted(each.text for each in texts if each.text.startswith("saw"))
    assert earlier == ["saw ('dark', 0)", "saw ('lit', 0)"]


def test_each_table_of_worths_names_its_player(cli, saved):
    out = cli("show", saved, "--depth", 1).out
    assert all(f"worth to player {player}, best first\nmove " in out for player in (1, 2))


def test_a_move_that_is_a_number_stands_apart_from_its_chance():
    leak = Loss("../..", 0.5, 1, {"0": 0.25, "1": 0.75}, {"0": -1, "1": 1}, "1")
    words = leak_text(load_game(HEX), 0, leak)
    assert "it plays '0' 25% of the time (worth -1), where '1' is worth 1" in words
