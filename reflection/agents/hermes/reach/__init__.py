"""Installs the plugin, gives it the lessons, and reads its record."""
