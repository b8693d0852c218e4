"""Training, export and evaluation of meetbot's models. Needs the `train` extra."""
