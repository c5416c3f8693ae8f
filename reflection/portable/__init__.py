"""Tells whether a call failed, and which failures are the same. `detect/` and an agent's plugin both run this code.

The folder is copied into the plugin, so it uses only the standard library and relative imports.
A cause is named here by the value of its `records.incident.Cause`.
"""
