"""The published and proved values in the shared folder, which is read in place."""

import csv
from fractions import Fraction
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="there is no ../shared folder")


def table(name):
    if not SHARED.is_dir():
        return []
    with (SHARED / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def exact_values():
    return {row["game"]: Fraction(row["value"]) for row in table("values.tsv") if row["value"]}


def intervals():
    rows = table("values.tsv")
    return {row["game"]: (float(row["lower"]), float(row["upper"])) for row in rows if row["lower"]}
