"""What a chat and the terminal both carry out: decisions, naming the owner, and connecting the agent."""
