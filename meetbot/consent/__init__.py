"""Telling participants, and honouring their wishes."""
