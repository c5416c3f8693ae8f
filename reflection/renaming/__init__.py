"""Notices that a profile has been renamed in its agent, and has all that is stored of it follow."""
