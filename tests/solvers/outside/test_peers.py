"""The peers' plumbing, against stand-ins. The real libraries are tested only on request."""

import os
import sys
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from nashcheck.compare.benchmark.variants import candidates
from nashcheck.games import Decision, Terminal, load_game
from nashcheck.solvers import solve
from nashcheck.solvers.interface import Problem, SolverFailed
from nashcheck.solvers.outside import environments, noregret
from nashcheck.solvers.outside import peer as remote
from nashcheck.solvers.outside.environments import Environment, NotInstalled
from nashcheck.solvers.outside.liteefg import game_lines
from nashcheck.solvers.registry import load_solver

posix = pytest.mark.skipif(os.name != "posix", reason="the stand-in programs are shell scripts")

MATRIX = [[3, -1, 0], [-2, 4, 1], [1, 0, -3]]
FICTITIOUS_PLAY = """
import time
import numpy as np

def burn():
    end = time.process_time() + 0.3
    while time.process_time() < end:
        pass

print("a banner")
burn()

class Peer:
    def __init__(self, threads, fault):
        burn()
        self.A, self.fault = np.load("A.npy"), fault
        self.counts = [np.ones(size) for size in self.A.shape]

    def iterate(self):
        if self.fault == "crash":
            raise ValueError("no such rule")
        self.counts[0][np.argmax(self.A @ self.counts[1])] += 1
        self.counts[1][np.argmin(self.counts[0] @ self.A)] += 1

    def gap(self):
        x, y = (each / each.sum() for each in self.counts)
        return 0 if self.fault == "boast" else max(self.A @ y) - min(x @ self.A)

    def weights(self, player):
        return [1, *self.counts[player] / self.counts[player].sum()]
"""


@pytest.fixture
def stand_in(tmp_path):
    script = tmp_path / "peer.py"
    script.write_text(FICTITIOUS_PLAY)

    def peer(problem, *, gap, time_limit, fault=None):
        def write(folder):
            np.save(folder / "A.npy", np.array(MATRIX))

        python = Path(sys.executable)
        return remote.answers(problem, gap, python, script, write, threads=1, fault=fault)

    return peer


def test_a_peer_is_judged_and_pays_for_its_iterations_alone(stand_in):
    solution = solve(MATRIX, stand_in, gap=0.05)
    assert solution.status == "solved"
    assert not solution.run.failed_claims
    assert solution.lower <= solve(MATRIX, "glop").value <= solution.upper
    assert 0 < solution.run.cpu_seconds < 0.3


def test_a_peer_that_understates_its_gap_is_caught(stand_in):
    solution = solve(MATRIX, partial(stand_in, fault="boast"), gap=0.5)
    assert [claim.claim for claim in solution.run.failed_claims] == ["exploitability"]


def test_a_peer_that_crashes_has_its_last_words_told(stand_in):
    with pytest.raises(SolverFailed, match="ValueError: no such rule"):
        solve(MATRIX, partial(stand_in, fault="crash"))


def test_the_liteefg_file_holds_the_game():
    """Uniform play in Kuhn poker earns the first player 1/8, with 6 infosets a player."""
    lines = [line.split() for line in game_lines(Problem(load_game("kuhn")).tree)]
    nodes = {words[1]: words[2:] for words in lines if words[0] == "node"}

    def value(name):
        kind, *rest = nodes[name]
        if kind == "leaf":
            first, second = (float(word[2:]) for word in rest[1:])
            assert first == -second
            return first
        if kind == "chance":
            return sum(float(p) * value(child) for child, p in (w.split("=") for w in rest[1:]))
        return np.mean([value(child) for child in rest[2:]])

    assert value("0") == pytest.approx(1 / 8)
    movers = [[nodes[n][1] for n in words[3:]] for words in lines if words[0] == "infoset"]
    assert sorted(movers) == [["1", "1"]] * 6 + [["2", "2"]] * 6


@pytest.mark.parametrize(
    "name",
    [
        "kuhn",
        "leduc",
        "liars-dice:1v1,sides=3,rule=openspiel",
        "liars-dice:2v2,sides=2,rule=openspiel",
    ],
)
def test_openspiels_own_game_has_the_size_and_value_of_ours(name):
    ours = load_game(name)
    theirs = load_game(f"openspiel:{ours.openspiel_twin}")
    assert theirs.openspiel
    assert theirs.size.sequences == ours.size.sequences
    assert solve(theirs, "glop").value == pytest.approx(solve(ours, "glop").value, abs=1e-9)


@pytest.mark.parametrize("name", ["rps", "liars-dice:1v1", "liars-dice:2v1,rule=openspiel"])
def test_other_games_have_no_twin_in_openspiel(name):
    assert load_game(name).openspiel_twin is None


def test_only_an_open_rule_is_left_to_the_pilot():
    rules = candidates(load_solver("noregret:threads=2"))
    assert len({tuple(each.options.items()) for each in rules}) == len(noregret.RULES)
    assert all(each.options["threads"] == 2 for each in rules)
    assert len(candidates(load_solver("noregret:rule=dcfr"))) == 1


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@posix
def test_a_newer_python_is_found_behind_a_dead_shim(tmp_path, monkeypatch):
    newer = sys.version_info.minor + 1
    monkeypatch.setenv("PATH", str(tmp_path / "shims"))
    monkeypatch.setenv("PYENV_ROOT", str(tmp_path))
    program(tmp_path / f"shims/python3.{newer}", "exit 127")
    assert environments.find_python(newer) is None
    real = program(tmp_path / f"versions/3.{newer}.1/bin/python", "exit 0")
    assert environments.find_python(newer) == real


@posix
def test_a_failed_install_is_tried_again_and_a_whole_one_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("NASHCHECK_CACHE_DIR", str(tmp_path))
    environment, uv = Environment("peer", "1"), tmp_path / "uv"
    make = 'if [ "$1" = venv ]; then mkdir -p "$4/bin"; touch "$4/bin/python"; exit; fi\n'
    monkeypatch.setenv("UV", program(uv, make + "echo no compiler >&2; exit 1"))
    for _ in range(2):
        with pytest.raises(NotInstalled, match="peer cannot be installed: no compiler"):
            environment.python()
    program(uv, make)
    python = environment.python()
    program(uv, "exit 1")
    assert environment.python() == python


@pytest.mark.slow
def test_without_uv_it_installs_with_pip(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "peer-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("peer.py", "")
        metadata = "Metadata-Version: 2.1\nName: peer\nVersion: 1\nRequires-Dist: a-gpu-library\n"
        wheel.writestr("peer-1.dist-info/METADATA", metadata)
        wheel.writestr("peer-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr("peer-1.dist-info/RECORD", "")
    monkeypatch.setenv("NASHCHECK_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("UV", str(tmp_path / "absent"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    assert list(Environment("peer", "1").python().parent.parent.rglob("site-packages/peer.py"))


class MayQuit:
    """Each player has one infoset, but it is no matrix game: the second may never move."""

    start = ""

    def node(self, moves):
        if moves == "":
            return Decision(0, "first", {move: move for move in "abq"})
        if moves in ("a", "b"):
            return Decision(1, "second", {move: moves + move for move in "ab"})
        return Terminal({"aa": 2, "ab": -1, "ba": -1, "bb": 1, "q": 1}[moves])


@pytest.mark.slow
@pytest.mark.skipif("NASHCHECK_TEST_PEERS" not in os.environ, reason="downloads the peers")
@pytest.mark.parametrize("peer", ["liteefg", "noregret"])
@pytest.mark.parametrize("game", ["kuhn", MATRIX, MayQuit()], ids=["kuhn", "matrix", "quit"])
def test_each_rule_of_a_real_peer_solves_and_its_claims_hold(peer, game, monkeypatch):
    """NASHCHECK_TEST_PEERS names the cache folder that holds the peers, or is to."""
    monkeypatch.setenv("NASHCHECK_CACHE_DIR", os.environ["NASHCHECK_TEST_PEERS"])
    for rule in candidates(load_solver(peer)):
        solution = solve(game, rule, gap=1e-2, time_limit=60)
        assert (solution.status, solution.run.failed_claims) == ("solved", ())
