"""Resolving a month."""
