"""Every output of every command, aimed at each of its inputs and at each kind of stored file."""

import ast
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import nashcheck.cli
from nashcheck.cli.app import COMMANDS
from nashcheck.cli.app import nashcheck as group
from nashcheck.games import InputError
from nashcheck.solvers import load_solution, solve

SAMPLES = Path(__file__).parents[1] / "samples"
REPORTS = [".html", ".md", ".tex", ".csv", ".svg"]
INPUTS = {
    "m.csv": ",one,two\none,2,-3\ntwo,-3,4\n",
    "dice.csv": "A,2,4,9\nB,1,6,8\nC,3,5,7\n",
    "games.csv": "winner,loser\nAnn,Bo\nBo,Cy\nCy,Ann\nAnn,Bo\n",
    "oop.txt": "AA,QQ",
    "r.toml": 'board="Ks9d5h2c2d"\npot=100\nstack=100\noop="oop.txt"\nip="KK"\n',
    "s.toml": 'games="m.csv"\nsolvers="glop"\n',
    "helper.py": "MATRIX = [[1, 0], [0, 2]]\n",
    "game.py": "from helper import MATRIX\ndef game(): return MATRIX\n",
    "mine.py": "def solve(problem, *, gap, time_limit): raise SystemExit\n",
    "rule.py": "from nashcheck.games import LiarsDice\nclass R(LiarsDice): pass\n",
}
# A command up to its output, the extensions that the output takes, and the command's inputs.
WRITES = [
    ("solve m.csv --save", [".solution"], ["m.csv"]),
    ("solve holdem:r.toml --save", [".solution"], ["r.toml", "oop.txt"]),
    ("solve game.py:game -s mine.py --save", [".solution"], ["game.py", "helper.py", "mine.py"]),
    ("match 1 1 --sides 2 --rule rule.py:R --save", [".match"], ["rule.py"]),
    ("match --resume a.match --report", REPORTS, ["a.match"]),
    ("compare m.csv -s glop --report", REPORTS, ["m.csv"]),
    ("compare m.csv -s glop --curves", [".csv"], ["m.csv"]),
    ("study s.toml --report", REPORTS, ["s.toml", "m.csv", "s.jsonl"]),
    ("study s.toml --curves", [".csv"], ["s.toml", "m.csv", "s.jsonl"]),
    ("report s.jsonl --against c.json -o", REPORTS, ["s.jsonl", "c.json"]),
    ("report s.jsonl --curves", [".csv"], ["s.jsonl"]),
    ("report k.solution -o", REPORTS, ["k.solution"]),
    ("report a.match -o", REPORTS, ["a.match"]),
    ("export m.csv", [".efg", ".mps", ".npz"], ["m.csv"]),
    ("export k.solution", [".json", ".csv", ".certificate"], ["k.solution"]),
    ("show k.solution --picture", [".svg"], ["k.solution"]),
    ("dice dice.csv --report", REPORTS, ["dice.csv"]),
    ("dice dice.csv --picture", [".svg"], ["dice.csv"]),
    ("rank games.csv --report", REPORTS, ["games.csv"]),
]
STORED = {
    "k.solution": "kuhn-v1.solution",
    "a.match": "spot-on-v1.match",
    "s.jsonl": "../compare/samples/results-v1.jsonl",
    "c.json": "comparison-v1.json",
    "k.certificate": "kuhn-v1.certificate",
    "k.npz": "kuhn-v1.npz",
    "policy.json": "kuhn-policy-v1.json",
    "policy.csv": "kuhn-policy-v1.csv",
}
# An export replaces an earlier one of its kind.
SAME_KIND = {
    ("export k.solution", ".json"): ["policy.json", "policy.csv"],
    ("export k.solution", ".csv"): ["policy.json", "policy.csv"],
    ("export k.solution", ".certificate"): ["k.certificate"],
    ("export m.csv", ".npz"): ["k.npz"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in INPUTS.items():
        Path(name).write_text(text)
    for name, sample in STORED.items():
        shutil.copyfile(SAMPLES / sample, name)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(cli, command):
    """The message of a command that must end with 2, and change no file."""
    before = contents()
    outcome = cli(*command.split())
    assert outcome.code == 2, (command, outcome)
    assert contents() == before, command
    return outcome.err


def test_the_table_has_every_command_that_writes():
    def writes(name):
        flags = {option.name for option in group.get_command(None, name).params}
        return flags & {"save", "reports", "picture", "curves", "path", "force"}

    assert {name for name in COMMANDS if writes(name)} == {c.split()[0] for c, _, _ in WRITES}


@pytest.mark.parametrize(("command", "endings", "inputs"), WRITES, ids=lambda each: str(each)[:40])
def test_no_output_replaces_an_input_even_by_force(cli, command, endings, inputs):
    for source in inputs:
        for ending in endings:
            (link := Path(f"link{ending}")).symlink_to(source)
            message = refused(cli, f"{command} {link} --force")
            assert "an input of this command" in message or "twice" in message
            link.unlink()


def test_an_array_that_is_only_mapped_is_an_input_too(cli):
    np.save("m.npy", np.eye(2))
    assert "an input of this command" in refused(cli, "solve m.npy --save m.npy --force")


@pytest.mark.slow_cases("a.match")
@pytest.mark.parametrize(("command", "endings", "inputs"), WRITES, ids=lambda each: str(each)[:40])
def test_no_output_replaces_a_stored_file_or_a_read_only_one(cli, command, endings, inputs):
    for ending in endings:
        target = Path(f"target{ending}")
        for stored in STORED.keys() - set(SAME_KIND.get((command, ending), ())):
            shutil.copyfile(stored, target)
            assert f"{target} is kept" in refused(cli, f"{command} {target}")
        target.write_text("")
        target.chmod(0o400)
        assert "read-only" in refused(cli, f"{command} {target}")


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("x.csv", INPUTS["m.csv"], "export k.solution"),
        ("x.json", "[[1, 2], [3, 0]]", "export k.solution"),
        ("x.csv", INPUTS["m.csv"], "compare rps --report"),
        ("x.md", "# Mine\n\n| | a | b |\n|--|--|--|\n| a | 1 | 2 |\n", "compare rps --report"),
        ("x.tex", "\\documentclass{article}\n", "compare rps --report"),
        ("x.txt", "my notes", "solve rps --save"),
        ("x.solution", "PK damaged", "solve rps --save"),
    ],
)
def test_peoples_own_data_is_kept(cli, name, text, command):
    Path(name).write_text(text)
    assert "--force" in refused(cli, f"{command} {name}")


@pytest.mark.parametrize(
    ("command", "endings"),
    [
        ("compare m.csv -s glop -s highs --report", [".html", ".csv"]),
        pytest.param("compare m.csv -s glop -s highs --report", REPORTS, marks=pytest.mark.slow),
        ("report s.jsonl --curves", [".csv"]),
        ("report k.solution -o", [".csv"]),
        ("report a.match -o", [".csv"]),
        ("dice dice.csv --report", [".csv"]),
        ("rank games.csv -s glop -s highs --report", [".csv"]),
        ("export m.csv", [".efg", ".mps", ".npz"]),
        ("export k.solution", [".json", ".csv", ".certificate"]),
    ],
)
def test_an_output_replaces_an_earlier_one_and_keeps_its_mode(cli, command, endings):
    for ending in endings:
        target = Path(f"out{ending}")
        assert cli(*command.split(), target).code == 0
        target.chmod(0o600)
        names, first = contents().keys(), target.stat().st_ino
        assert cli(*command.split(), target).code == 0
        assert target.stat().st_ino != first
        assert target.stat().st_mode & 0o777 == 0o600
        assert contents().keys() == names


def test_a_worse_solution_leaves_the_better_one(cli):
    rough = ["solve", "kuhn", "-s", "cfr", "--iterations", "1", "--save", "s.solution"]
    assert cli(*rough).code == 0
    assert cli("solve", "kuhn", "--exact", "--save", "s.solution").code == 0
    for worse in (rough, ["solve", "kuhn", "-s", "glop", "--save", "s.solution"]):
        outcome = cli(*worse)
        assert "s.solution is kept: it holds a proof" in outcome.err
        assert "Wrote" not in outcome.out
        assert str(load_solution("s.solution").exact) == "-1/18"
    assert "Wrote" in cli(*rough, "--force").out
    assert load_solution("s.solution").gap > 0.1


def test_a_refinement_replaces_its_own_checkpoints_and_is_then_kept(cli):
    command = ["solve", "kuhn", "-s", "glop", "--save", "s.solution"]
    assert cli(*command, "--refine", "punish").code == 0
    assert load_solution("s.solution").run.refine == "punish"
    assert "is kept" in cli(*command).err


def test_python_keeps_what_the_commands_keep():
    close, rough = (solve("kuhn", "cfr", iterations=count) for count in (100, 2))
    rough.save("s.solution")
    close.save("s.solution")
    with pytest.raises(InputError, match="its gap is"):
        rough.save("s.solution")
    with pytest.raises(InputError, match="another game, kuhn"):
        solve("rps", "glop").save("s.solution")
    assert load_solution("s.solution").run.iterations == 100
    rough.save("s.solution", force=True)
    assert load_solution("s.solution").run.iterations == 2


def test_files_that_no_command_named_are_kept(cli):
    for name, command in [
        ("s.html", "report s.jsonl"),
        ("a.html", "report a.match"),
        ("check_certificate.py", "export k.solution new.certificate"),
    ]:
        Path(name).write_text("mine")
        assert "was not named" in refused(cli, command)
        assert cli(*command.split(), "--force").code == 0
        assert cli(*command.split()).code == 0  # Now it is ours.
    Path("s.jsonl.lock").write_text("mine")
    assert "for its lock" in refused(cli, "study s.toml")


def test_a_figure_beside_a_report_takes_another_name_than_the_users(cli):
    assert cli("report", "a.match", "-o", "r.md").code == 0
    Path("r.md").unlink()
    Path("r-figures/chances.svg").write_text("mine")
    assert cli("report", "a.match", "-o", "r.md").code == 0
    assert Path("r-figures/chances.svg").read_text() == "mine"
    assert "r-figures/chances-2.svg" in Path("r.md").read_text()


def test_a_copy_of_a_studys_results_is_not_taken_for_its_own(cli):
    Path("s.jsonl").unlink()
    cli("study", "s.toml")
    shutil.copyfile("s.jsonl", "s.old.jsonl")
    before = contents()
    assert cli("study", "s.toml").code == 0
    assert contents() == before


def test_two_outputs_cannot_share_a_file(cli):
    assert "twice" in refused(cli, "compare rps --report x.csv --curves ./x.csv")
    assert "twice" in refused(cli, "match 1 1 --save x.html --report x.html")


def test_no_module_writes_round_the_owner():
    """Those that are named write only into scratch folders, or into the owner's draft."""
    scratch = {"files", "archive", "cbc", "liteefg", "process", "memory", "limits"}

    def writes(call):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        if name == "open":
            modes = [each.value for each in call.args if isinstance(each, ast.Constant)]
            return bool({"w", "wb", "a", "ab", "x", "xb"} & set(modes))
        return isinstance(call.func, ast.Attribute) and name in ("write_text", "write_bytes")

    found = [
        f"{path}:{node.lineno}"
        for path in Path(nashcheck.cli.__file__).parents[1].rglob("*.py")
        if path.stem not in scratch and re.search("open|write_", path.read_text())
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call) and writes(node)
    ]
    assert found == []
