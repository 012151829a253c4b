"""The released surface stays as it is: Python names, flags, JSON keys and stored formats.

`samples/surface.toml` lists it. A later version may add to that file, but never take from it.
"""

import importlib
import inspect
import json
import re
import shutil
import tomllib
from collections import defaultdict
from pathlib import Path

import click
import numpy as np
import pytest

from nashcheck.cli.app import COMMANDS, nashcheck
from nashcheck.compare import cross_play, evaluate, load_results, verify
from nashcheck.compare.comparison import comparison_of_json
from nashcheck.games import StateGame
from nashcheck.games.builtin.holdem.keys import _KEYS as SPOT_KEYS
from nashcheck.solvers import load_solution
from nashcheck.solvers.interface import Problem
from nashcheck.solvers.iterative import SequenceStepper

SAMPLES = Path(__file__).parent / "samples"
SURFACE = tomllib.loads((SAMPLES / "surface.toml").read_text(encoding="utf-8"))
MANUAL = "\n".join(p.read_text(encoding="utf-8") for p in SAMPLES.parents[1].glob("docs/*.md"))
# The keys of these objects are the user's own names.
MAPPINGS = {
    *("beats_next", "best_replies", "dice", "exact_lottery", "lottery", "mix", "options"),
    *("ratings", "statuses", "top_tier", "versions", "winner", "worths"),
    *("classes", "frequencies", "hands", "sizes"),
}


def shape(thing):
    """How a name is called: its parameters and their defaults, or its bases if it is an error."""
    if inspect.isclass(thing) and issubclass(thing, Exception):
        return f"subclass of {thing.__base__.__name__}"
    bare = [
        each.replace(annotation=each.empty, default="..." if is_long(each) else each.default)
        for each in inspect.signature(thing).parameters.values()
    ]
    return str(inspect.Signature(bare)).replace("'...'", "...")


def is_long(parameter):
    default = parameter.default
    return default is not parameter.empty and (callable(default) or len(repr(default)) > 40)


def python_names(package):
    module = importlib.import_module(f"nashcheck.{package}")
    return {name: shape(getattr(module, name)) for name in module.__all__}


def options_of(command):
    parameters = nashcheck.get_command(click.Context(nashcheck), command).params
    return [each for each in parameters if isinstance(each, click.Option)]


def flags(command):
    return [flag for option in options_of(command) for flag in option.opts]


def json_keys(data, place=""):
    """Every key, by its path. The objects that several commands share stand by their names."""
    if isinstance(data, list):
        return {key for item in data for key in json_keys(item, place)}
    if not isinstance(data, dict):
        return set()
    for name, keys in SURFACE["objects"].items():
        if data.keys() >= set(keys):
            rest = {key: value for key, value in data.items() if key not in keys}
            return {f"{place}<{name}>"} | json_keys(rest, place)
    found = set()
    for key, value in data.items():
        inner = set() if key in MAPPINGS else json_keys(value, f"{place}{key}.")
        found |= inner or {place + key}
    return found


def undocumented(words):
    return [word for word in words if not re.search(rf"(?<![\w-]){re.escape(word)}\b", MANUAL)]


@pytest.mark.parametrize("package", ["games", "solvers", "compare", "cli"])
def test_python_names(package):
    assert python_names(package) == SURFACE["python"][package]
    assert undocumented(SURFACE["python"][package]) == []


def test_the_names_for_writing_an_algorithm():
    assert python_names("solvers.iterative").items() >= SURFACE["iterative"].items()
    assert undocumented(SURFACE["iterative"]) == []


def test_the_members_of_what_users_are_handed():
    solution = load_solution(SAMPLES / "kuhn-v1.solution")
    comparison = comparison_of_json(json.loads((SAMPLES / "comparison-v1.json").read_bytes()))
    problem, batches = Problem(solution.game), []

    def uniform(batch):
        batches.append(batch)
        return batch.legal / batch.legal.sum(axis=1, keepdims=True)

    evaluation = evaluate(solution.game, uniform)
    things = {
        "Solution": solution,
        "game": solution.game,
        "Comparison": comparison,
        "compared_game": comparison.games[0],
        "results": load_results(SAMPLES / "results-v1.jsonl"),
        "batch": batches[0],
        "evaluation": evaluation,
        "best_response": evaluation.best_response(0),
        "leak": evaluation.leaks(0)[0],
        "cross_play": cross_play(solution.game, {"a": solution, "b": uniform}),
        "problem": problem,
        "sequence_form": problem.sequence_form,
        "sequences": problem.sequence_form.players[0],
        "point": problem.sequence_form.players[0].uniform(),
        "SequenceStepper": SequenceStepper,
        "StateGame": StateGame,
    }
    members = {name: text.split() for name, text in SURFACE["members"].items()}
    assert things.keys() == members.keys()
    assert [(n, each) for n in things for each in members[n] if each not in dir(things[n])] == []
    assert [key for key in SURFACE["objects"]["RUN"] if not hasattr(solution.run, key)] == []
    assert undocumented({each for names in members.values() for each in names}) == []


def test_the_columns_of_data_frames():
    results = load_results(SAMPLES / "results-v1.jsonl")
    frames = {
        "runs": results.to_frame(),
        "curves": results.curves(),
        "strategies": load_solution(SAMPLES / "kuhn-v1.solution").to_frame(),
    }
    for name, frame in frames.items():
        assert list(frame.columns) == SURFACE["columns"][name].split()


def test_the_keys_of_a_spot():
    assert {*SURFACE["holdem"]["keys"]} <= {*SPOT_KEYS}
    assert undocumented(SURFACE["holdem"]["keys"]) == []


def test_commands_and_flags():
    assert {command: flags(command) for command in COMMANDS} == SURFACE["flags"]
    assert undocumented({flag for each in SURFACE["flags"].values() for flag in each}) == []


def test_a_flag_takes_the_same_kind_of_value_in_every_command():
    kinds = defaultdict(set)
    for command in COMMANDS:
        for option in options_of(command):
            for flag in option.opts:
                choices = getattr(option.type, "choices", ())
                kinds[flag].add((tuple(option.opts), option.type.name, choices))
    assert {flag: found for flag, found in kinds.items() if len(found) > 1} == {}


def test_the_options_of_games_and_solvers(cli):
    listed = cli("list", "--json").json
    for kind in ("games", "solvers"):
        options = {each["name"]: list(each["options"]) for each in listed[kind]}
        assert {name: options.get(name) for name in SURFACE[kind]} == SURFACE[kind]
        assert all(name in SURFACE[kind] for name in options if re.fullmatch(r"[a-z-]+", name))


@pytest.fixture
def among_samples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "samples"))
    Path("one.toml").write_text('games = "rps"\nsolvers = "highs"\n')
    Path("ballots.csv").write_text("ABC\nBCA\nCAB\n")
    Path("bot.csv").write_text("player,infoset,action,probability\n0,K|check bet,fold,1\n")


@pytest.mark.usefixtures("among_samples")
@pytest.mark.parametrize("line", SURFACE["json"])
def test_json_keys(cli, line):
    keys = json_keys(cli(*line.split(), "--json").json)
    assert sorted(keys) == sorted(SURFACE["json"][line])
    shared = [key for each in SURFACE["objects"].values() for key in each]
    assert undocumented({*shared, *re.findall(r"\b[a-z_]+\b", " ".join(keys))}) == []


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*-v1.solution")), ids=lambda path: path.stem)
def test_a_version_1_solution_still_holds(path):
    assert verify(path).verdict == "holds"


@pytest.mark.usefixtures("among_samples")
@pytest.mark.parametrize(("game", "sample"), [("m.npy", "npy"), ("kuhn", "kuhn-floats")])
def test_a_version_1_solution_goes_on_in_its_own_file(cli, game, sample):
    """The array now has another fingerprint, and Kuhn poker a wider allowance for rounding."""
    np.save("m.npy", [[3, -1, 0.5], [-2, 4, 0.1]])
    path = f"{sample}-v1.solution"
    outcome = cli("solve", game, "-s", "highs", "--resume", path, "--save", path)
    assert (outcome.code, outcome.err) == (0, "")
    assert load_solution(path).stated_run.code != "0.1.0"


@pytest.mark.usefixtures("among_samples")
def test_a_study_reuses_its_version_1_results(cli):
    assert cli("report", "results-v1.jsonl", "-o", "runs.csv", "--json").json["verdict"] == "agree"
    runs = cli("study", "results-v1.toml", "--dry-run", "--json").json["runs"]
    assert [run["stored"] for run in runs] == [True, True]


@pytest.mark.usefixtures("among_samples")
def test_a_version_1_comparison_is_still_read(cli):
    assert (
        cli("report", "comparison-v1.json", "-o", "runs.csv", "--json").json["verdict"] == "agree"
    )
    assert Path("runs.csv").read_text(encoding="utf-8").count("-1/18") == 2


@pytest.mark.usefixtures("among_samples")
def test_a_version_1_study_is_still_read(cli):
    runs = cli("study", "study-v1.toml", "--dry-run", "--json").json["runs"]
    assert [(run["game"], run["solver"], run["settings"]["exact"]) for run in runs] == [
        ("liars-dice:1v1,sides=2,rule=normal", "glop", False),
        ("liars-dice:1v1,sides=3,rule=normal", "glop", False),
        ("kuhn", "glop", True),
    ]
