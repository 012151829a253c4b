"""One run of one solver: its settings, its clock and its record."""
