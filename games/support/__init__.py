"""Plumbing that every room uses: arrays, numbers, text, files, options and users' Python files."""
