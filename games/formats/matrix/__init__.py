"""Payoff matrices as people write them in tables."""
