"""What the compiled solvers share: compiling and caching, and vector instructions."""
