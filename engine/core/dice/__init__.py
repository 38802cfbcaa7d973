"""Dice: reading their notation, rolling them, and their odds."""
