"""The sequence-form linear program, and one file for each library that solves it."""
