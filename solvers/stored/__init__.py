"""Solutions outside the process: the saved file, the cache, exports and the notebook view."""
