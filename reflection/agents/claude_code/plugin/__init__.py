"""The code that Claude Code runs. It uses only the standard library."""
