"""What the host gets after a meeting."""
