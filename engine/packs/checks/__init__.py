"""Whether a pack can work. `checking.py` runs the rest in rounds."""
