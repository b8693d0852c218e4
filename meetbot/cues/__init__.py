"""From a face's measurements to one person's attention. Pure code, with no pictures."""
