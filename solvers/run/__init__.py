"""One run of one solver: its settings, its clock, its record and the check of its claims."""
