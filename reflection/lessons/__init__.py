"""What the agent has been taught: each lesson's identity, getting it to the agent, and how it has done."""
