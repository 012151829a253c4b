"""The public form: a tree of moves that both players see, with vectors over their private hands."""
