"""From people's scores to one reading of the room. Pure code over the times it is handed."""
