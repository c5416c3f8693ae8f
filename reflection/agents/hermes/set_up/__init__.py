"""Faults in Hermes's set-up: how to find them, and what mends them."""
