"""The screens of the Settlement Phase."""
