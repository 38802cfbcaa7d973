"""The Military section: units, their orders, and strategic combat."""
