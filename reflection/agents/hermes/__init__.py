"""Hermes Agent. Start at agent.py and profile.py, which put the folders here behind the common interface."""
