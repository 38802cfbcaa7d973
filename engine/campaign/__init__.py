"""A whole campaign: the settlement, the domains, or both."""
