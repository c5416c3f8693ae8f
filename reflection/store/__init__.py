"""One SQLite file that holds everything dreambot remembers."""
