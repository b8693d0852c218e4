"""The SQLite database of meetings, room readings and nudges."""
