import subprocess
import sys

import pytest

STEP = """
from nashcheck.support.jit import step

@step
def scaled(x):
    return {} * x
"""
KERNEL = """
from inlined import scaled
from nashcheck.support.jit import walk

@walk
def outer(x):
    return scaled(x)

print(outer(10), len(outer.stats.cache_hits))
"""


@pytest.mark.slow_cases("method")
@pytest.mark.parametrize("folder", ["method", "kernels"])
def test_an_edit_to_an_inlined_step_takes_effect_on_the_next_run(tmp_path, monkeypatch, folder):
    def result_and_cache_hits(factor):
        (tmp_path / folder / "inlined.py").write_text(STEP.format(factor))
        command = [sys.executable, "-B", tmp_path / "method" / "outer.py"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    for name in ("method", "kernels"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "kernels"))
    (tmp_path / "method" / "outer.py").write_text(KERNEL)
    assert result_and_cache_hits(2) == ["20", "0"]
    assert result_and_cache_hits(2) == ["20", "1"]
    assert result_and_cache_hits(3) == ["30", "0"]
