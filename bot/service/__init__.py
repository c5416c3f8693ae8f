"""`dreambot run`: the long-running process, which starts every other part and keeps it going."""
