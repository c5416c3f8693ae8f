"""Where patches come from: drafts, revisions, removals, imports and Hermes's own queue."""
