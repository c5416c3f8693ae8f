"""A patch's life: where it comes from, the guard that it passes, and the decisions on it."""
