"""What each chat command does, once for every platform. A button sends a command, just as if it were typed."""
