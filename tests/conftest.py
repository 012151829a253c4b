import json
from dataclasses import dataclass

import pytest

from nashcheck.cli import main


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
