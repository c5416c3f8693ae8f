"""What people type and tap, and what the bot answers, for every platform."""
