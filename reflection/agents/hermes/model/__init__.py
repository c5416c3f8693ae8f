"""Borrows a profile's model."""
