"""The simplex method in rational arithmetic."""
