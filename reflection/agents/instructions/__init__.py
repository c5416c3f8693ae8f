"""Teaches an agent through a file that it reads by itself, such as AGENTS.md."""
