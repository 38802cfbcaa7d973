"""The GM's changes to the sheets."""
