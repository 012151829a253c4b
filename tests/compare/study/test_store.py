import json
import time
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
from made_results import made, write_results

from nashcheck.compare.results.result import Origin
from nashcheck.compare.study import store
from nashcheck.games import InputError

SAMPLE = Path(__file__).parents[1] / "samples" / "results-v1.jsonl"
STUDY = Origin("T", file="s.toml")


def test_the_first_version_still_reads():
    first, second = store.read_results(SAMPLE)
    assert (first.game, first.run.solver, first.run.exact) == ("kuhn", "glop", Fraction(-1, 18))
    assert first.opening.hands == ["J", "Q", "K"]
    assert second.machine["cores"] == 2


def test_pandas_reads_it_even_with_sizes_past_64_bits(tmp_path):
    pandas = pytest.importorskip("pandas")
    path = write_results(tmp_path / "r.jsonl", [made(), made("huge", nodes=2.0**80)])
    frame = pandas.read_json(path, lines=True)
    assert list(frame["game"]) == ["g", "huge"]
    assert list(frame["lower"]) == [0.25, 0.25]


def test_a_file_cut_anywhere_keeps_its_whole_lines_and_heals(tmp_path):
    results = [made(key=key, study=STUDY) for key in "ab"]
    path = write_results(tmp_path / "r.jsonl", results)
    whole = path.read_bytes()
    first_end = whole.index(b"\n")
    for cut in {*range(0, len(whole), 97), 1, first_end - 1, first_end, first_end + 1}:
        path.write_bytes(whole[:cut])
        kept = store.reconcile(path, ["a", "b"], STUDY)
        assert len(kept) == (cut >= first_end) + (cut >= len(whole) - 1)
        for result in results[len(kept) :]:
            store.append(path, result)
        assert path.read_bytes() == whole


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "upgrade nashcheck"),
        ({"lower": "low"}, "got `str` - at `..lower`"),
        ({"upper": None}, "it lacks its value, a bound or its gap"),
        ({"value": float("nan")}, "at `..value`"),
        ({"game": 3}, "got `int` - at `..game`"),
        ({"status": "fine"}, "Invalid enum value 'fine'"),
        ({"seconds": {}}, "its seconds must cover build"),
    ],
)
def test_a_damaged_line_is_named_and_the_file_is_left_alone(tmp_path, change, message):
    path = tmp_path / "r.jsonl"
    text = f"{json.dumps(made().to_json())}\n{json.dumps(made().to_json() | change)}"
    path.write_text(text)
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        store.reconcile(path, [], STUDY)
    assert path.read_text() == text


def test_somebody_elses_file_is_not_taken_for_a_cut_line(tmp_path):
    (tmp_path / "r.jsonl").write_text("my notes")
    with pytest.raises(InputError, match="line 1 is not a result"):
        store.reconcile(tmp_path / "r.jsonl", [], STUDY)


def test_results_no_longer_asked_for_are_set_aside_and_can_return(tmp_path):
    ours = [made(key=key, study=STUDY) for key in "ab"]
    path = write_results(tmp_path / "r.jsonl", [*ours, made(key="c", study=Origin(file="t.toml"))])
    assert list(store.reconcile(path, ["a"], STUDY)) == ["a"]
    assert {result.key for result in store.read_results(path)} == {"a", "c"}
    assert [result.key for result in store.read_results(tmp_path / "r.old.jsonl")] == ["b"]
    assert list(store.reconcile(path, ["a", "b"], STUDY).values()) == ours
    assert list(tmp_path.iterdir()) == [path]


def test_a_crash_stands_but_a_kill_from_outside_is_run_again(tmp_path):
    crash = {"death": "crashed", "reason": "the worker crashed: my child was killed by SIGKILL"}
    kill = {"death": "killed", "reason": "the worker was killed by SIGKILL"}
    failed = [made(key=k, run={"status": "failed", **r}) for k, r in (("a", crash), ("b", kill))]
    path = write_results(tmp_path / "r.jsonl", failed)
    assert list(store.reconcile(path, ["a", "b"], STUDY)) == ["a"]


def test_the_lock_admits_one_at_a_time_and_leaves_no_file(tmp_path):
    inside = []

    def enter(number):
        with store.locked(tmp_path / "s.jsonl", on_wait=lambda: None):
            inside.append(number)
            time.sleep(0.01)
            assert inside == [number]
            inside.clear()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(enter, range(40)))
    assert list(tmp_path.iterdir()) == []
