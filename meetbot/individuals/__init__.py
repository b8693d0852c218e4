"""What concerns single people: their names, leaving them out, and `--per-person`."""
