"""House rules as data: reading, checking and merging packs, which are written like the built-in tables."""
