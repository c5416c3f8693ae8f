"""Lossless, journalled edits to Hermes's files, with one module for each kind of file."""
