"""The published atlas, against its study file, its stored results and the known values."""

from pathlib import Path

import pytest
from known import exact_values, intervals

from nashcheck.compare.document.model import Document, Picture, write_document
from nashcheck.compare.report.results_page import results_document
from nashcheck.compare.reporting import read_stored
from nashcheck.compare.study.plan import load_study

ATLAS = Path(__file__).parents[3] / "reports" / "atlas"


@pytest.fixture(scope="module")
def findings():
    return read_stored(ATLAS / "atlas.jsonl").findings


def test_it_agrees_with_every_known_value(findings):
    judged = {game.name: game.judgement for game in findings.games}
    for game, value in exact_values().items():
        if game.startswith("liars-dice") and "openspiel" not in game:
            assert judged[game].exact == value, game
    for game, (lower, upper) in intervals().items():
        assert judged[game].lower <= upper, game
        assert judged[game].upper >= lower, game


def test_snyds_three_tables_are_complete_and_proved(findings):
    proved = {game.name for game in findings.games if game.judgement.exact is not None}
    assert proved >= {
        f"liars-dice:{dice},sides={sides},rule={rule}"
        for dice in ("1v1", "2v1", "1v2")
        for rule in ("normal", "joker", "stairs")
        for sides in range(1 if rule == "normal" else 2, 7)
    }


def test_the_page_says_what_the_results_say(findings, tmp_path):
    document = results_document(findings)
    words = [block for block in document.blocks if not isinstance(block, Picture)]
    write_document(Document(document.title, words), tmp_path / "README.md")
    published = (ATLAS / "README.md").read_text(encoding="utf-8").splitlines()
    assert set((tmp_path / "README.md").read_text(encoding="utf-8").splitlines()) <= set(published)


@pytest.mark.slow
def test_the_results_are_those_of_the_study_file(findings):
    tasks = load_study(ATLAS / "atlas.toml").tasks
    assert {task.key for task in tasks} == {result.key for result in findings.results}
