"""How things are worded as posts, for every platform and for the terminal. A view changes nothing."""
