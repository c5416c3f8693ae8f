"""What the readers of all agents' logs share."""
