"""Who holds which seat."""
