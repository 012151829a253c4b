"""Runs solvers apart, judges them, keeps the results and renders reports."""
