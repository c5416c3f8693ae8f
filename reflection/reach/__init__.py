"""Gets approved lessons in front of the model, through a plugin in each Hermes profile."""
