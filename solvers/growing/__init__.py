"""The parts of the backend `grow`. `docs/grow.md` explains the method."""
