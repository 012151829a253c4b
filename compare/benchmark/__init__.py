"""Times our solvers against other libraries, with the referee judging all of them."""
