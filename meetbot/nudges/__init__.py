"""When to speak to the host, and what to say. Pure code over the times it is handed."""
