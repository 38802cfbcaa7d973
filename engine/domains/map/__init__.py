"""Hexes, what is in them, and what each viewer knows of them."""
