"""`dreambot demo`: the real pipeline on an invented Hermes home."""
