"""Slow work, which a tap must not wait for. Most runs as a child process, so that the idle service stays small."""
