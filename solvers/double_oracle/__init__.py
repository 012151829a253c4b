"""The double oracle: a public game's LP on a support of moves, widened by best responses."""
