"""Transcripts and chat files. Their words are read when a report is made, and never stored."""
