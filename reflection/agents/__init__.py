"""The agents that dreambot can read and teach. base.py says what one provides, and registry.py names them."""
