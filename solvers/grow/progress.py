"""How fast CFR has been narrowing the gap, and so how far off a target is."""

import bisect
import math

# What a doubling of the iterations divides the gap by, until one has been seen.
_USUAL_GAIN = 3.0


class Progress:
    def __init__(self) -> None:
        self._iterations: list[int] = []
        self._gaps: list[float] = []

    def note(self, iterations: int, gap: float) -> None:
        self._iterations.append(iterations)
        self._gaps.append(gap)

    def doublings_to(self, target: float) -> float:
        """How often the iterations must double, if each time gains as much as the last did."""
        if not self._gaps:
            return 0
        halfway = bisect.bisect_right(self._iterations, self._iterations[-1] / 2)
        gain = self._gaps[halfway - 1] / self._gaps[-1] if halfway else _USUAL_GAIN
        if gain <= 1 or target <= 0:
            return math.inf
        return math.log(self._gaps[-1] / target, gain)
