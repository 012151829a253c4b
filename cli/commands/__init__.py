"""One module for each command: its flags, one call into the library, and what it prints."""
