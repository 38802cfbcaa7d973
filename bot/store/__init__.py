"""The database. It stores documents as text and knows nothing of the rules."""
