"""Studies: a grid of runs from a TOML file, with each result stored as it ends."""
