import json
import os
import sys
from dataclasses import dataclass

import pytest

from nashcheck.cli import main


def pytest_configure():
    # The tests start over a hundred interpreters. Without stored bytecode, each of them spends
    # a second or two compiling scipy and numba again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs `nashcheck ARGS` in this process."""

    def run(*arguments):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return Outcome(code, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test reads or writes the real user's cache."""
    monkeypatch.setenv("NASHCHECK_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
