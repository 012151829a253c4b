"""A full disk, a closed pipe and a missing library each get a message and the right exit code."""

import json
import os
import sys

import pytest
from processes import start_nashcheck

from nashcheck.solvers import solve

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX limits and pipes")
slow = pytest.mark.slow

SAMPLE_STUDY = 'games = ["kuhn", "rps"]\nsolvers = ["glop"]\nresults = "out.jsonl"\n'


@pytest.fixture
def run(tmp_path):
    """Runs a command in `tmp_path`, and gives its exit code, its output and its messages."""
    (scratch := tmp_path / "scratch").mkdir()
    (tmp_path / "study.toml").write_text(SAMPLE_STUDY)
    solve("kuhn").save(tmp_path / "kuhn.solution")

    def ran(command, variables=(), **options):
        environment = os.environ | {"TMPDIR": str(scratch)} | dict(variables)
        # Under a limit on the size of files, Python would store its bytecode cut short.
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
        process = start_nashcheck(*command.split(), cwd=tmp_path, env=environment, **options)
        out, err = process.communicate(timeout=300)
        assert "Traceback" not in err
        assert "Exception ignored" not in err
        assert list(scratch.iterdir()) == []
        assert list(tmp_path.rglob("*.part")) == []
        return process.returncode, out, err

    return ran


def room_for(size):
    """No file can grow past `size` bytes, which a writer cannot tell from a full disk."""
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.slow_after(1)
@pytest.mark.parametrize(
    "command",
    [
        "solve kuhn --save out.solution",
        "export kuhn.solution out.csv",
        pytest.param("match 1 1 --sides 2 --save out.match", marks=slow),
        pytest.param("export kuhn.solution out.json", marks=slow),
        pytest.param("export kuhn out.efg", marks=slow),
        pytest.param("export kuhn out.mps", marks=slow),
        pytest.param("export kuhn out.npz", marks=slow),
        pytest.param("compare kuhn -s glop -s highs --report out.html", marks=slow),
        pytest.param("report kuhn.solution -o out.md", marks=slow),
        pytest.param("dice classic --report out.html", marks=slow),
        pytest.param("rank rps --report out.html", marks=slow),
    ],
)
def test_a_full_disk_keeps_the_old_file(run, tmp_path, command):
    (target := tmp_path / command.split()[-1]).write_text("the old file")
    code, _, err = run(f"{command} --force", preexec_fn=room_for(100))
    assert (code, target.read_text()) == (2, "the old file")
    assert "cannot write" in err


@slow
def test_a_run_tells_once_that_its_checkpoints_fail(run):
    code, _, err = run(
        "solve kuhn -s fp --iterations 50 --save x.solution", preexec_fn=room_for(100)
    )
    assert (code, err.count("the run goes on"), err.count("cannot write")) == (2, 1, 2)


@slow
def test_a_study_goes_on_from_where_the_disk_was_full(run, tmp_path):
    code, _, err = run("study study.toml", preexec_fn=room_for(2000))
    assert code == 2
    assert "cannot write" in err
    first = (tmp_path / "out.jsonl").read_text()
    assert json.loads(first)["status"] == "solved"
    assert run("study study.toml")[0] == 0
    assert (tmp_path / "out.jsonl").read_text().startswith(first)


@slow
@pytest.mark.parametrize("solver", ["glop", "highs", "openspiel", "cfr", "grow"])
def test_a_full_disk_does_not_stop_a_solver(run, tmp_path, solver):
    fresh_cache = {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    code, out, _ = run(f"solve kuhn -s {solver} --gap 1e-3", fresh_cache, preexec_fn=room_for(100))
    assert code == 0, out


@slow
def test_kernels_that_were_cut_short_on_disk_are_compiled_again(run, tmp_path):
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    assert run("solve kuhn -s cfr --gap 1e-3", cache)[0] == 0
    entries = list((tmp_path / "numba").rglob("*.nb[ic]"))
    assert entries
    for entry in entries:
        os.truncate(entry, 40)
    assert run("solve kuhn -s cfr --gap 1e-3", cache)[0] == 0


@slow
def test_a_full_disk_is_named_by_cbc_and_by_the_cache(run):
    code, out, _ = run("solve kuhn -s cbc", preexec_fn=room_for(100))
    assert code == 3
    assert "File too large" in out
    code, out, err = run("show kuhn", preexec_fn=room_for(100))
    assert code == 0
    assert "cannot write" in err


@slow
@pytest.mark.parametrize("closed", ["stdout", "stderr"])
@pytest.mark.parametrize(
    ("command", "usual", "written_to"),
    [
        ("--help", 0, "stdout"),
        ("compare kuhn -s glop -s highs --report out.html", 0, "stdout"),
        ("solve kuhn --json --save out.solution", 0, "stdout"),
        ("solve kuhn --gap 9", 0, "stdout stderr"),
        ("verify kuhn --value 1", 1, "stdout"),
        ("verify no.solution", 2, "stderr"),
        ("show kuhn", 0, "stdout"),
        ("snyd 1 1 2 normal", 0, "stdout"),
        ("dice classic", 0, "stdout"),
        ("rank rps", 0, "stdout"),
        ("study study.toml", 0, "stdout"),
    ],
)
def test_a_closed_pipe_is_never_taken_for_a_verdict(
    run, tmp_path, command, usual, written_to, closed
):
    reading, writing = os.pipe()
    os.close(reading)
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    process = start_nashcheck(*command.split(), cwd=tmp_path, env=environment, **{closed: writing})
    os.close(writing)
    assert "Traceback" not in str(process.communicate(timeout=300))
    assert process.returncode == (141 if closed in written_to else usual)
    assert list((tmp_path / "scratch").iterdir()) == []
    if "out." in command:
        assert (tmp_path / command.split()[-1]).exists()


def without(tmp_path, *libraries):
    """Variables under which importing these fails, in workers too."""
    (folder := tmp_path / "hidden").mkdir()
    for library in libraries:
        (folder / f"{library}.py").write_text(f"raise ImportError('No module named {library}')")
    return {"PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])}


def test_a_missing_library_skips_its_backend(run, tmp_path):
    code, out, _ = run("solve kuhn -s glop", without(tmp_path, "ortools"))
    assert code == 3
    assert "skipped: a library is missing: No module named ortools" in out


@slow
def test_backends_without_their_libraries_are_skipped(run, tmp_path):
    hidden = without(tmp_path, "ortools", "pulp", "pyspiel", "numba", "llvmlite")
    solvers = "-s glop -s cbc -s openspiel -s cfr -s grow -s highs -s auto"
    code, out, _ = run(f"compare kuhn {solvers} --json", hidden)
    runs = json.loads(out)["games"][0]["runs"]
    assert [each["status"] for each in runs[:7]] == ["skipped"] * 5 + ["solved"] * 2
    assert all("a library is missing" in each["reason"] for each in runs[:5])
    assert code == 3  # `auto` chose `highs`, so no two methods agree


@slow
@pytest.mark.parametrize(
    ("library", "command", "expected"),
    [
        ("highspy", "solve kuhn -s highs", 3),
        ("highspy", "solve kuhn --exact", 3),
        ("highspy", "solve kuhn -s grow", 0),
        ("highspy", "show kuhn --ranges", 0),
        ("highspy", "rank rps", 0),
        ("ortools", "solve liars-dice:1v1,sides=6", 0),
        ("ortools", "rank rps", 0),
        ("ortools", "dice classic", 0),
        ("numba", "solve liars-dice:1v1,sides=6", 0),
        ("flint", "solve leduc --exact", 0),
        ("pyspiel", "info openspiel:kuhn_poker", 2),
        ("pulp", "list", 0),
    ],
)
def test_a_missing_library_is_named_or_done_without(run, tmp_path, library, command, expected):
    code, out, err = run(command, without(tmp_path, library))
    assert code == expected, out + err
    if expected:
        assert library in out + err
