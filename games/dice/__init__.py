"""Sets of dice, and the exact odds of one die against another."""
