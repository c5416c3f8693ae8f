"""The files that only Hermes has: its memory, its settings and its approval queue."""
