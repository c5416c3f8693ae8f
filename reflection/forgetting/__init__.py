"""Erases what was quoted from a conversation or derived from it. Counts stay, and so do lessons that were applied."""
