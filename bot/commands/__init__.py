"""Slash commands and click handlers. They are thin: options in, one engine command out."""
