"""Sheets and reference pages, as sections that any view can show."""
