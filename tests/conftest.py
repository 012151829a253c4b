import contextlib
import gc
import json
import os
import sys
import uuid
from dataclasses import dataclass
from itertools import groupby

import pytest
from xdist.scheduler import LoadFileScheduling

from nashcheck.cli import main
from nashcheck.compare.workers.pool import Workers
from nashcheck.solvers.backends import BACKENDS
from nashcheck.support.collector import kept_to_the_end

# Here each command starts and ends its own workers, as it does for a user.
ABOUT_WORKERS = ("test_planted_faults", "test_kills", "test_limits_and_systems")
# The tests of each share their kernels, so one process takes them all, and compiles those once.
FOLDERS = ("/solvers/cfr/", "/solvers/grow/", "/solvers/baselines/")
# Those come first, and the many quick files last, so that the two processes end together.
FIRST, LAST = (*FOLDERS, *ABOUT_WORKERS, "/referee/"), ("tests/games/", "tests/support/")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow_after(count): the cases after so many are slow")
    config.addinivalue_line("markers", "slow_cases(*words): those with one in their id are slow")
    config.option.loadscopereorder = False  # xdist would undo the order given below
    # The tests start over a hundred interpreters. Without stored bytecode, each of them spends
    # a second or two compiling scipy and numba again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    sys.dont_write_bytecode = False
    gc.set_threshold(10_000)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    with kept_to_the_end():
        return (yield)


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for _, cases in groupby(items, key=lambda item: (item.path, item.originalname)):
        for number, case in enumerate(cases):
            if is_slow_case(case, number):
                case.add_marker("slow")
    items.sort(key=place)


def is_slow_case(case, number):
    if (after := case.get_closest_marker("slow_after")) and number >= after.args[0]:
        return True
    named = case.get_closest_marker("slow_cases")
    return bool(named) and any(word in case.callspec.id for word in named.args)


def place(item):
    usual = len(FIRST) + item.nodeid.startswith(LAST)
    return next((n for n, part in enumerate(FIRST) if part in item.nodeid), usual)


class ByKernels(LoadFileScheduling):
    def _split_scope(self, nodeid):
        return next((each for each in FOLDERS if each in nodeid), super()._split_scope(nodeid))


def pytest_xdist_make_scheduler(config, log):
    return ByKernels(config, log)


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


@pytest.fixture(scope="session")
def spare_workers():
    with Workers() as spare:
        yield spare


@pytest.fixture(autouse=True)
def reused_workers(request, spare_workers, monkeypatch):
    """Idle workers of the built-in backends pass from one command to the next, and test to test.

    A new one costs far more than a small game does.
    """
    if request.path.stem in ABOUT_WORKERS:
        return spare_workers.close()
    monkeypatch.setattr("nashcheck.cli.start.head_start", contextlib.nullcontext)
    run, close, spare = Workers.run, Workers.close, spare_workers._idle

    def run_in_a_spare(self, job, *arguments, **options):
        family = job.solver.family
        if family not in self._idle and (worker := spare.pop(family, None)):
            self._idle[family] = worker
        return run(self, job, *arguments, **options)

    def keep_and_close(self):
        for family in self._idle.keys() & BACKENDS.keys():
            if spare.setdefault(family, self._idle[family]) is self._idle[family]:
                del self._idle[family]
        close(self)

    monkeypatch.setattr(Workers, "run", run_in_a_spare)
    monkeypatch.setattr(Workers, "close", keep_and_close)


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    """No test reads or writes the real user's cache."""
    # `mktemp` would list the folders of all earlier tests, to number this one.
    (folder := tmp_path_factory.getbasetemp() / "caches" / uuid.uuid4().hex).mkdir(parents=True)
    monkeypatch.setenv("NASHCHECK_CACHE_DIR", str(folder))
