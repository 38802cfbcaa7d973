"""Giving orders, from what a domain knows. Nothing here changes the world."""
