"""Seeded edits to valid certificates. As a script, it fuzzes: give a first seed and CPU seconds."""

import faulthandler
import json
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from card_games import KINDS, RandomCards
from certificates import Unfolded, edited, rehashed
from random_games import RandomGame

from nashcheck.referee.certificate import check_certificate as checker
from nashcheck.referee.certificate.writer import write_certificate
from nashcheck.solvers import load_solution, solve

SAMPLES = Path(__file__).parents[2] / "samples"
SPOT = "holdem:board=Ks9d5h2c2d,pot=101,stack=100,oop=AsAh,7s6s,JsTs,ip=JsJh,AsKd,7h6h,bets=allin"
SPLINTERS = [
    *(bytes([byte]) for byte in b'{}[]",:-/.e0\\ \x00\xff'),
    *(b"1e999999999", b"NaN", b"\\ud800", b"null", b"9" * 4000, b"9" * 200_000, b"[" * 5000),
]


def valid_certificates(folder):
    """Trees and public games, with chance, clashes, cards and each kind of ending."""
    games = [
        SPOT,
        RandomCards(2, **KINDS["tables"] | {"deck": 4, "held": 1}),
        RandomCards(1, **KINDS["ragged"] | {"deck": 5}),
        RandomGame(3),
    ]
    solutions = [solve(game, "highs", exact=True) for game in games]
    for index, solution in enumerate([*solutions, load_solution(SAMPLES / "public-v1.solution")]):
        write_certificate(folder / f"{index}.certificate", solution.strategies)
    paths = [*sorted(folder.glob("*.certificate")), *sorted(SAMPLES.glob("*.certificate"))]
    return [json.loads(path.read_text()) for path in paths]


@pytest.fixture(scope="module")
def valid(tmp_path_factory):
    return valid_certificates(tmp_path_factory.mktemp("valid"))


def as_a_forger_would(certificate):
    """With the hash and the bounds that the checker finds, so that neither rejects the edit."""
    with suppress(ValueError, LookupError, TypeError):
        rules, strategies = certificate["rules"], certificate["strategies"]
        game = checker.FORMS[checker.kind_of(rules, checker.FORMS)](rules)
        lower, upper = (str(game.bound(p, checker.read_mixes(strategies[p]))) for p in (0, 1))
        return rehashed(certificate) | {"lower": lower, "upper": upper}
    return certificate


def verdict_on(certificate):
    """The checker's, which the second best response must share if it is a confirmation."""
    try:
        checker.check(certificate)
    except ValueError:
        return "rejected"
    game = Unfolded(certificate["rules"])
    for player, side in enumerate(("lower", "upper")):
        assert game.bound(player, certificate["strategies"][player]) == Fraction(certificate[side])
    return "confirmed"


def after_one_edit(valid, seed):
    chance = random.Random(seed)
    certificate = edited(chance.choice(valid), chance)
    return verdict_on(as_a_forger_would(certificate) if seed % 4 else certificate)


def after_damage(valid, seed):
    chance = random.Random(seed)
    certificate = chance.choice(valid)
    for _ in range(chance.randint(0, 3)):
        certificate = edited(certificate, chance)
    data = json.dumps(certificate).encode()
    for _ in range(chance.randint(0, 2)):
        start, source = chance.randint(0, len(data)), chance.randint(0, len(data))
        piece = chance.choice([b"", chance.choice(SPLINTERS), data[source : source + 20]])
        data = data[:start] + piece + data[start + chance.choice([0, 1, 1, 20]) :]
    try:
        certificate = checker.read_json(data.decode())
    except ValueError:
        return "unreadable"
    return verdict_on(as_a_forger_would(certificate))


def test_both_best_responses_confirm_the_valid_ones(valid):
    assert {verdict_on(certificate) for certificate in valid} == {"confirmed"}


@pytest.mark.parametrize("count", [200, pytest.param(30_000, marks=pytest.mark.slow)])
def test_an_edit_is_rejected_or_a_second_best_response_confirms_it(valid, count):
    verdicts = Counter(after_one_edit(valid, seed) for seed in range(count))
    assert min(verdicts["confirmed"], verdicts["rejected"]) > count / 10


def test_damage_gives_a_verdict_and_no_other_exception(valid):
    verdicts = {after_damage(valid, seed) for seed in range(200)}
    assert verdicts == {"unreadable", "rejected", "confirmed"}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        certificates = valid_certificates(Path(scratch))
    sys.set_int_max_str_digits(0)
    seed, end, counts = int(sys.argv[1]), time.process_time() + float(sys.argv[2]), Counter()
    while time.process_time() < end:
        faulthandler.dump_traceback_later(10, exit=True)  # a hang
        try:
            counts[after_damage(certificates, seed)] += 1
        except Exception as error:
            error.add_note(f"at the seed {seed}")
            raise
        seed += 1
    print(dict(counts))
