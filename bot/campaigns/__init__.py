"""The campaign service: the one path by which anything changes."""
