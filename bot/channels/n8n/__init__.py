"""A webhook that gets each dream and each decision as JSON."""
