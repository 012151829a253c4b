"""The insides of the `cfr` backend: its rules, and a kernel for each form of game."""
