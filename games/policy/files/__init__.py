"""Policies in files, read to a `Listing` and written from strategies."""
