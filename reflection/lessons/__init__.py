"""What the agent has been taught: each lesson's identity, and getting it to the agent."""
