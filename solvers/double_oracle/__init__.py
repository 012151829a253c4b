"""The LP of a public game on a few of its moves, widened by best responses (a double oracle)."""
