"""People's tables. `sheet` reads any source as a grid of cells, `layout` finds the table in the
grid, and `labels` tells its labels from its numbers."""
