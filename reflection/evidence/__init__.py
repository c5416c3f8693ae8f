"""Pure functions over a transcript: detect, group, redact, find recoveries, track."""
