"""Policies as functions: the batches that they are given, and the checks of their answers."""
