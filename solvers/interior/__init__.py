"""An interior-point method for a restricted public game. See `docs/theory.md`."""
