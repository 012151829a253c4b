"""Finished runs as records, grouped by game and by repeat, with their statistics and table."""
