"""`dreambot run`: the schedule, background jobs, health and logging."""
