"""The commands of the Settlement Phase."""
