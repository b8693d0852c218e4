"""Private ways of reaching the host."""
