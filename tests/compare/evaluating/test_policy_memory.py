"""A policy's file is read under the memory limit."""

import time

import pytest

from nashcheck.compare import evaluate, verify
from nashcheck.compare.evaluating import seats
from nashcheck.games import TooLargeError


@pytest.mark.parametrize("judge", [evaluate, verify])
def test_reading_stops_at_the_limit(monkeypatch, judge):
    def hungry(*arguments):
        held = b"x" * 2**26
        for _ in range(200):
            time.sleep(0.01)
        return held

    monkeypatch.setattr(seats, "load_policy", hungry)
    with pytest.raises(TooLargeError, match=r"large\.csv passed the memory limit"):
        judge("rps", policy="large.csv", memory_limit=60)
