"""Reads Hermes's `state.db`."""
