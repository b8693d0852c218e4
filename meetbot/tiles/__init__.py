"""From a picture of a gallery to a tile per person, followed over time."""
