"""Damaged files give a game or one of our own errors, and nothing else."""

import contextlib
import io
import random
import zipfile

import numpy as np
import openpyxl
import pytest

from nashcheck.games import InputError, load_game

SAMPLES = {
    "g.efg": b'EFG 2 R "t" { "A" "B" } "note"\nc "" 1 "" { "x" 0.333 "y" 2/3 } 1 "" { 1, -1 }\n'
    b'p "" 1 1 "" { "a" "b" } 0\nt "" 1\nt "" 2 "" { 2e1 -20 }\np "" 1 1 0\nt "" 0\n'
    b'p "" 2 1 "" { "c" } 0\nt "" 2\n',
    "g.nfg": b'NFG 1 R "t" { "A" "B" } { 2 2 } 1 -1 .5 -.5 1/3 -1/3 0 0',
    "h.nfg": b'NFG 1 D "t" { "A" "B" } { { "a" "b" } { "c" } } "" { { "" 1, -1 } } 1 0',
    "m.csv": b'Title\n,a,b,min\nx,1,"2,5",1\ny,-3,1/2,-3\nmax,1,2.5,\n',
    "n.csv": b"sep=;\n1;2,5;3\n4;5;6%\n",
    "p.tsv": b"(1,-1)\t(2, -2)\n(0,0)\t3,-3\n",
}
PIECES = [
    *(bytes([c]) for c in b'"{}\\,;|\t\n\r /.-+e0129%()#\0\xff'),
    *(
        b"1e999999999",
        b"9" * 30,
        b"nan",
        b"\xef\xbb\xbf",
        b"\xff\xfe",
        "\u2212½²٣".encode(),
        b"sep=",
    ),
]


def damaged(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        piece = rng.choice([b"", rng.choice(PIECES), rng.choice(PIECES), data[other : other + 12]])
        data = data[:at] + piece + data[at + rng.choice([0, 1, 1, 3, 20]) :]
    return data


def damaged_workbook(rng):
    book, whole, result = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in ([None, "a", "b"], ["x", 1, 2.5], ["y", -3, "1/2"]):
        book.active.append(row)
    book.save(whole)
    with zipfile.ZipFile(whole) as source, zipfile.ZipFile(result, "w") as target:
        victim = rng.choice([*source.namelist(), *["xl/worksheets/sheet1.xml"] * 8])
        for name in source.namelist():
            data = source.read(name)
            target.writestr(name, damaged(data, rng) if name == victim else data)
    return result.getvalue()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("rounds", [100, pytest.param(5000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", [*SAMPLES, "m.npy", "m.xlsx"])
def test_only_our_own_errors(tmp_path, name, rounds):
    rng, path, array = random.Random(name), tmp_path / name, io.BytesIO()
    np.save(array, np.eye(2))
    rounds //= 10 if name == "m.xlsx" else 1
    loaded = 0
    for _ in range(rounds):
        sample = SAMPLES.get(name, array.getvalue())
        path.write_bytes(damaged_workbook(rng) if name == "m.xlsx" else damaged(sample, rng))
        with contextlib.suppress(InputError):
            loaded += load_game(path).size.nodes > 0
    assert 0 < loaded < rounds
