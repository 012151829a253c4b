"""The benchmark's peers, as solvers that a study can name. Each installs itself on first use."""

from nashcheck.compare.benchmark.liteefg import solve as liteefg
from nashcheck.compare.benchmark.noregret import solve as noregret

__all__ = ["liteefg", "noregret"]
