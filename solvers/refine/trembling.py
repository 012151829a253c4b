"""The opponent whose mistakes `punish` prepares for."""

import numpy as np

from nashcheck.games.sequence_form import Treeplex

# The chance, at each decision, that the opponent picks a move uniformly at random.
TREMBLE = 0.1


def trembling(treeplex: Treeplex, intended: np.ndarray) -> np.ndarray:
    """The behaviour of a player who means to play `intended`."""
    uniform = np.append(1.0, np.repeat(1 / treeplex.widths, treeplex.widths))
    return (1 - TREMBLE) * intended + TREMBLE * uniform
