"""What can be said of anything compared in pairs: cycles, the maximal lottery and ratings."""
