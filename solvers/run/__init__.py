"""One run of one solver: its settings, its budget, its clock and its record."""
