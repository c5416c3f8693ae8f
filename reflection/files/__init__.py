"""Lossless, journalled edits to an agent's files, and the rules for its skills."""
