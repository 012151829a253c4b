"""How often a move must be made to have a place in a tree. It only falls, so growth goes on."""

_FIRST_LEVEL, _SHARE_OF_GAP = 3e-3, 0.1
# From this iteration on, the level falls at least as fast as the iterations rise.
_SETTLING_ITERATIONS = 300
# It falls by this factor a round while the trees are at fault: their values lie apart by more
# than a share of the gap, or twice the iterations have hardly closed it.
_FALL, _MOST_APART, _LEAST_PROGRESS = 0.9, 0.15, 0.8
_SMOOTHING = 0.2
# While the gap is wide, the values lie apart because the trees are not yet deep, and a level
# below this share of the gap would only make them broad.
_EAGER_SHARE = 4e-3
# Rarer moves are noise.
_LEAST_LEVEL = 1e-15


class Threshold:
    def __init__(self, gap: float) -> None:
        self.level = min(_FIRST_LEVEL, _SHARE_OF_GAP * gap)
        self.has_stalled = False
        self._iterations, self._apart = 0, 0.0
        self._gap_to_beat, self._progress_at = float("inf"), 0

    def lower(self, iterations: int, gap: float, apart: float) -> None:
        """`apart` is the part of the gap that would be left if both trees were solved."""
        if gap <= 0:
            return
        if self._iterations > _SETTLING_ITERATIONS:
            self.level *= self._iterations / iterations
        self._iterations = iterations
        self._apart += _SMOOTHING * (apart / gap - self._apart)
        if gap < self._gap_to_beat:
            self._gap_to_beat, self._progress_at = _LEAST_PROGRESS * gap, iterations
        stalled = iterations > 2 * max(self._progress_at, _SETTLING_ITERATIONS)
        if stalled and not self.has_stalled:
            self.has_stalled, self._progress_at = True, iterations
        if stalled or (self._apart > _MOST_APART and self.level > _EAGER_SHARE * gap):
            self.level *= _FALL
        self.level = max(_LEAST_LEVEL, min(self.level, _SHARE_OF_GAP * gap))
