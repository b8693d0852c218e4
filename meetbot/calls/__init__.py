"""Joining a call as a participant. What is particular to a platform is in its plugin."""
