"""A form of game has a row in each table, and the code asks for neither its form nor its name."""

import ast
import importlib
import random
import re
from pathlib import Path

import pytest

from nashcheck.compare.showing.forms import PRESENTATIONS
from nashcheck.games import TooLargeError, load_game
from nashcheck.games.builtin import BUILTIN_GAMES
from nashcheck.games.builtin.rps import RockPaperScissors
from nashcheck.games.by_form import ByForm
from nashcheck.games.definition import TERMINAL
from nashcheck.games.formats.packing import pack_game
from nashcheck.games.forms import FORMS, Form, form_of
from nashcheck.games.game import Game
from nashcheck.solvers import solve
from nashcheck.solvers.backends import BACKENDS
from nashcheck.solvers.driver import Driver
from nashcheck.solvers.registry import load_solver
from nashcheck.solvers.run.settings import Settings

ROOT = Path(__file__).parents[1]
SOURCES = {
    file.relative_to(ROOT).as_posix(): file.read_text(encoding="utf-8")
    for package in ("support", "games", "referee", "solvers", "compare", "cli")
    for file in (ROOT / package).rglob("*.py")
    if file.name != "check_certificate.py"  # It stands alone, with classes of its own.
}


def tables():
    """Each `ByForm` of the source, by its file."""
    for file, text in SOURCES.items():
        for name in re.findall(r"^(\w+)(?::.*)? = ByForm\b", text, re.M):
            module = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            yield file, getattr(importlib.import_module(f"nashcheck.{module}"), name)


def lacking(form):
    return [file for file, table in tables() if not table.rows.keys() & set(form.__mro__)]


def our_subclasses(base):
    return [each for each in base.__subclasses__() if each.__module__.startswith("nashcheck.")]


class Bare(Game):
    """A third form, with no more than `Game` asks for."""

    form_name, name = "bare", "bare rps"
    _twin = load_game("rps")
    start, node = RockPaperScissors.start, RockPaperScissors.node
    size, payoff_range, notation = _twin.size, _twin.payoff_range, _twin.notation
    fingerprint = "bare"


class BareForm(Form):
    strategy_from_mixes = strategy_from_arrays = None


@pytest.fixture
def bare(monkeypatch):
    monkeypatch.setitem(FORMS.rows, Bare, BareForm)
    return load_game(Bare())


# By a form's name, the files of the tables in which it is meant to have no row.
KNOWN_LACKS = {"tree": {"solvers/grow/__init__.py", "solvers/grow/cross_check.py"}}


@pytest.mark.parametrize("form", our_subclasses(Game))
def test_each_form_has_a_row_in_every_table(form):
    assert set(lacking(form)) == KNOWN_LACKS.get(form.form_name, set())


def test_the_tables_that_a_new_form_lacks_are_found_and_documented():
    assert {"games/forms/__init__.py", "referee/forms.py"} <= set(lacking(Bare))
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    assert [file for file, _ in tables() if f"(../{file})" not in page] == []


def test_a_table_refuses_a_form_that_it_lacks():
    with pytest.raises(TooLargeError, match="bare rps is in the bare form, which has no oracle"):
        ByForm("oracle", {}).of(Bare())


def test_a_new_form_is_refused_what_it_does_not_offer(bare):
    for ask, what in (
        (lambda: bare.sequence_form, "sequence form"),
        (form_of(bare).certificate_rules, "certificate"),
        (lambda: pack_game(bare), "way to be saved"),
        (lambda: solve(bare, "glop"), "bare form"),
    ):
        with pytest.raises(TooLargeError, match=what):
            ask()


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_backend_skips_a_form_that_it_does_not_list(bare, backend):
    run = Driver(bare, load_solver(backend), Settings()).run().run
    assert run.status == "skipped"
    assert re.fullmatch(
        f"{backend} needs a game in .*, and bare rps is in the bare form", run.reason
    )


def test_a_new_form_flattens_within_the_limit(bare):
    assert form_of(bare).flattened().fingerprint == load_game("rps").fingerprint
    with pytest.raises(TooLargeError, match="13 nodes"):
        form_of(bare).flattened(12)


def test_a_new_form_is_played_without_giving_a_hidden_move_away(bare):
    played = PRESENTATIONS.of(bare).playthrough(bare, random.Random(0))
    played.play("paper")
    assert played.told_at_start(1, symbols=False) + played.told_at_turn(1) == []
    played.play("scissors")
    assert (played.mover, played.payoff) == (TERMINAL, -1)
    assert played.told_at_end(1, symbols=False) == [
        "The whole round: program: paper; you: scissors"
    ]


def questions(pattern):
    """Where a call of `isinstance`, a comparison or a `case` holds such a word."""
    word = re.compile(rf"\b({pattern})\b")
    for file, text in SOURCES.items():
        for node in ast.walk(ast.parse(text)) if word.search(text) else ():
            is_call = isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"
            asks = is_call or isinstance(node, ast.Compare | ast.MatchClass)
            if asks and word.search(ast.unparse(node)):
                yield f"{file}:{node.lineno}"


def test_few_places_ask_for_a_games_form():
    classes = "Tree|PublicGame|StateGraph|(Tree|Public|State)(Strategy|Form|SequenceForm|Notation)"
    found = list(questions(rf"{classes}|form_name|self\.forms"))
    assert 0 < len(found) <= 10, found


def test_few_places_ask_for_a_games_name():
    names = "|".join(BUILTIN_GAMES.keys() - {"dice"})  # That is also a common word.
    found = list(questions(f"Holdem|LiarsDice|Kuhn|Leduc|{names}"))
    assert 0 < len(found) <= 5, found
