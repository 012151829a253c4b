"""A whole game as flat arrays, and the ways to build one: from a definition or a payoff matrix."""
