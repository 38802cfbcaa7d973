"""The GM's changes to the world."""
