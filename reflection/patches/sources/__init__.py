"""One module for each source of patches."""
