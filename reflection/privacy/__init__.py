"""Redaction, and who may see what."""
