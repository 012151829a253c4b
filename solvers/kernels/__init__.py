"""What the compiled solvers share: numba's settings, vector instructions and terminal payoffs."""
