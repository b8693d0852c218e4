"""Simulated meetings, as cues (fast) or as pixels (whole pipeline), from one kind of script."""
