"""Bringing what an earlier Keeper saved up to date. It works on plain JSON, and imports no model."""
