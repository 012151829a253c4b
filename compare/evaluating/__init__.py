"""`evaluate` and `cross_play`: what any policy gives up, by the referee alone."""
