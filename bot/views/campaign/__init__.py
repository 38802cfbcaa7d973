"""Screens that every campaign has."""
