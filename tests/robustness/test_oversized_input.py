"""Input far past a reader's limit is refused with a message, under caps on memory and CPU time."""

import io
import os
import sys
import zipfile

import openpyxl
import pytest
from processes import start_nashcheck

from nashcheck.games import InputError, TooLargeError, load_game
from nashcheck.games.policy import load_policy
from nashcheck.solvers import load_solution

MILLION = 10**6
EFG = b'EFG 2 R "" { "A" "B" } ""\n'
POLICY = b"player,infoset,action,probability\n"
READERS = {
    "game": ("info",),
    "policy": ("verify", "kuhn", "--policy"),
    "dice": ("dice",),
    "rank": ("rank",),
    "study": ("study", "--dry-run"),
    "results": ("report",),
    "solution": ("solve", "kuhn", "--resume"),
}


def workbook(rows):
    whole, result = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(whole)
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<sheetData>", b"<sheetData>" + rows))
    return result.getvalue()


# The reader, the file's name, and what makes its content. None is 10 GB of nothing.
OVERSIZED = [
    *(("game", f"huge.{suffix}", None) for suffix in ("efg", "nfg", "csv", "xlsx", "py")),
    *((reader, "huge.csv", None) for reader in ("policy", "dice", "rank")),
    ("study", "huge.toml", None),
    ("results", "huge.jsonl", None),
    ("game", "nodes.efg", lambda: EFG + b'p "" 1 1 "" { "a" } 0\n' * 6 * MILLION),
    ("game", "moves.efg", lambda: EFG + b'p "" 1 1 "" { ' + b'"" ' * 9 * MILLION + b"} 0"),
    ("game", "chances.efg", lambda: EFG + b'c "" 1 "" { ' + b'"" 0 ' * 9 * MILLION + b"} 0"),
    ("game", "players.efg", lambda: b'EFG 2 R "" { ' + b'"" ' * 9 * MILLION + b"}"),
    ("game", "digits.efg", lambda: EFG + b't "" 1 "" { ' + b"9" * 20 * MILLION + b" 0 }"),
    ("game", "cells.nfg", lambda: b'NFG 1 R "" { "" "" } { 99999 99999 } ' + b"1 " * MILLION),
    ("game", "tall.csv", lambda: b"1\n" * 30 * MILLION),
    ("game", "wide.csv", lambda: b"1," * 30 * MILLION),
    ("game", "spaces.csv", lambda: b"12 " * 50 * MILLION),
    ("game", "blank.csv", lambda: b"\n" * 100 * MILLION),
    ("game", "full.xlsx", lambda: workbook(b"<row>%s</row>" % (b"<c><v>1</v></c>" * 3000) * 3000)),
    ("game", "row.xlsx", lambda: workbook(b"<row>%s</row>" % (b"<c/>" * 40 * MILLION))),
    ("game", "far.xlsx", lambda: workbook(b'<row><c r="XFD1"/></row>' * 100_000)),
    ("policy", "entries.json", lambda: b"[" + b"[]," * 50 * MILLION + b"[]]"),
    ("policy", "rows.csv", lambda: POLICY + b"0,J|,bet,1\n" * 9 * MILLION),
    ("dice", "dice.csv", lambda: b"1,2\n" * 5 * MILLION),
    ("dice", "faces.csv", lambda: b"A=" + b"1 " * 20 * MILLION),
    ("rank", "tall.csv", lambda: b"1\n" * 30 * MILLION),
    ("study", "range.toml", lambda: b'games = "liars-dice:{1..999999}v{1..999999}"'),
    ("study", "repeat.toml", lambda: b'games = "kuhn"\nrepeat = 10000000000'),
]


def refusal(reader, path):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    # Each thread of the linear algebra would reserve addresses of its own.
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    process = start_nashcheck(*READERS[reader], path, preexec_fn=cap, env=environment)
    _, message = process.communicate(timeout=300)
    assert process.returncode == 2, message[-500:]
    assert len(message) < 1000
    return message


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
@pytest.mark.parametrize(
    ("reader", "name", "content"), OVERSIZED, ids=[f"{r} {n}" for r, n, _ in OVERSIZED]
)
def test_refused_under_caps(tmp_path, reader, name, content):
    with (path := tmp_path / name).open("wb") as file:
        file.write(content()) if content else file.truncate(10**10)
    try:
        assert "limit" in refusal(reader, path)
    finally:
        path.unlink()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        # Each has a fault near its start, which a reader that began parsing would report.
        ("nodes.efg", lambda: EFG + b'p "" 9 1 "" { "a" } 0\n' * 200),
        ("moves.efg", lambda: EFG + b'p "" 1 1 "" { 1 ' + b'"" ' * 9000 + b"} 0"),
        ("moves.nfg", lambda: b'NFG 1 R "" { "" "" } { { 1 ' + b'"" ' * 9000 + b"} { } }"),
        ("tall.csv", lambda: b'"' + b"1\n" * 2 * MILLION),
        ("values.xlsx", lambda: workbook(b"<" + b"<v>" * 2 * MILLION)),
    ],
)
def test_a_game_is_measured_before_it_is_parsed(tmp_path, name, content):
    (tmp_path / name).write_bytes(content())
    with pytest.raises(TooLargeError, match="--max-nodes"):
        load_game(tmp_path / name, max_nodes=100 if name.endswith("fg") else 100_000)


@pytest.mark.parametrize(
    "text", ["[" + "[]," * 2 * MILLION, "0\n" * 3 * MILLION], ids=["json", "csv"]
)
def test_a_policy_is_no_larger_than_its_game_explains(tmp_path, text):
    (tmp_path / "policy").write_text(text)
    with pytest.raises(TooLargeError, match="far more than a policy of kuhn needs"):
        load_policy(load_game("kuhn"), tmp_path / "policy")


def test_a_device_is_no_saved_solution():
    with pytest.raises(InputError, match="ordinary file"):
        load_solution(os.devnull)
