"""Reading games and tables from users' files, and writing `.efg`."""
