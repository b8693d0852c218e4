"""A simulated call that needs no account, network or data."""
