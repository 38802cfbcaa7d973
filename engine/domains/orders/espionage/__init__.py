"""Spies, blades and the guards against them."""
