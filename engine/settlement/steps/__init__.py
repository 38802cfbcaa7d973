"""The six steps of a phase, and moving from one to the next."""
