"""A stored file that is cut short or altered is read, or refused with a message, and left alone."""

import json
import random
import re
from fractions import Fraction
from pathlib import Path

import pytest

from nashcheck.games import load_game
from nashcheck.solvers import solve
from nashcheck.solvers.stored.cache import Cache

SAMPLES = Path(__file__).parents[1] / "samples"
RESULTS = Path(__file__).parents[1] / "compare" / "samples" / "results-v1.jsonl"
STUDY = (
    b'title = "T"\ngap = 1e-3\n[[grid]]\ngames = ["kuhn", "liars-dice:sides={2..3}"]\nrepeat = 2\n'
)
ODD_VALUES = ["null", "-1", "0", "1e400", "1" + "0" * 400, "0.5", '""', '"1/0"', "[]", "{}", "true"]
VALUE = re.compile(rb'"[^"]*"(?!:)(?=[],}\n])|-?[0-9][0-9.e/-]*|null|true|false')

# The file's name, its sound content, and the command that reads it.
FORMATS = {
    "results": ("r.jsonl", RESULTS.read_bytes(), "report r.jsonl -o out.csv -o out.tex"),
    "results against": ("r.jsonl", RESULTS.read_bytes(), "report sound --against r.jsonl"),
    "study": ("s.toml", STUDY, "study s.toml --dry-run"),
    "policy": (
        "p.json",
        (SAMPLES / "kuhn-policy-v1.json").read_bytes(),
        "verify kuhn --policy p.json --gap 9",
    ),
    "table": (
        "p.csv",
        (SAMPLES / "kuhn-policy-v1.csv").read_bytes(),
        "verify kuhn --policy p.csv --gap 9",
    ),
}


def damaged(data, rng):
    at = rng.randrange(len(data))
    value = rng.choice(list(VALUE.finditer(data)))
    replaced = data[: value.start()] + rng.choice(ODD_VALUES).encode() + data[value.end() :]
    flipped = data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
    return rng.choice([data[:at], flipped, replaced, replaced])


def read_damaged(cli, name, sound, command, rounds):
    Path("sound").write_bytes(sound)
    rng, codes = random.Random(command), set()
    for _ in range(rounds):
        Path(name).write_bytes(data := damaged(sound, rng))
        outcome = cli(*command.split())
        assert outcome.code in (0, 1, 2, 3), (data, outcome.err)
        assert outcome.code != 2 or name in outcome.err, (data, outcome.err)
        assert Path(name).read_bytes() == data
        codes.add(outcome.code)
    assert 2 in codes


@pytest.mark.parametrize("rounds", [15, pytest.param(400, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", FORMATS)
def test_only_a_message_that_names_the_file(cli, tmp_path, monkeypatch, kind, rounds):
    monkeypatch.chdir(tmp_path)
    read_damaged(cli, *FORMATS[kind], rounds)


@pytest.mark.slow
def test_a_stored_comparison(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored = cli("compare", "kuhn", "-s", "glop", "-s", "highs", "--mistakes", "--json").json
    read_damaged(
        cli, "c.json", json.dumps(stored).encode(), "report c.json -o out.csv -o out.tex", 400
    )


def test_a_damaged_cache_entry_is_missing_or_true(tmp_path):
    cache, rng = Cache(tmp_path, load_game("kuhn"), "glop"), random.Random(0)
    cache.put("plain", solve("kuhn", "glop"))
    sound, missing = cache.path("plain").read_bytes(), 0
    for _ in range(100):
        cache.path("plain").write_bytes(damaged(sound, rng))
        found = cache.get("plain")
        assert found is None or found.lower <= Fraction(-1, 18) <= found.upper
        missing += found is None
    assert missing
