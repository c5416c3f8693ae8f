"""What dreambot and an agent's plugin both run: which calls failed alike, which lessons to say, and what to stop.

The folder is copied into the plugin, so it uses only the standard library and relative imports.
A cause is named here by the value of its `records.incident.Cause`.
A hook loads it anew at each call, so it avoids what is slow to import, such as `dataclasses`.
"""
