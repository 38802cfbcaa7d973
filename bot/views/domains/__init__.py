"""The screens of domain play."""
