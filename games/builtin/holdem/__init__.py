"""No-limit hold'em from the turn or the river: its rules, its notations and its spot files."""
