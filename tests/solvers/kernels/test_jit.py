import subprocess
import sys

STEP = """
from nashcheck.solvers.kernels.jit import step

@step
def scaled(x):
    return {} * x
"""
KERNEL = """
from inlined import scaled
from nashcheck.solvers.kernels.jit import walk

@walk
def outer(x):
    return scaled(x)

print(outer(10), len(outer.stats.cache_hits))
"""


def test_an_edit_to_an_inlined_step_takes_effect_on_the_next_run(tmp_path):
    def result_and_cache_hits(factor):
        (tmp_path / "inlined.py").write_text(STEP.format(factor))
        command = [sys.executable, "-B", tmp_path / "outer.py"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    (tmp_path / "outer.py").write_text(KERNEL)
    assert result_and_cache_hits(2) == ["20", "0"]
    assert result_and_cache_hits(2) == ["20", "1"]
    assert result_and_cache_hits(3) == ["30", "0"]
