"""Pure functions over a transcript: failed calls, loops, corrections, and what worked next."""
