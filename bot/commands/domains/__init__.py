"""The commands of domain play."""
