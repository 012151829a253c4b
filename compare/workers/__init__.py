"""Worker processes, which run jobs under their limits of time and memory."""
