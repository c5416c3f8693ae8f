"""Asks a model for JSON within a token budget, and decides which model may read which text."""
