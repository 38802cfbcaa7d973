"""Getting words to Discord: replies to interactions, and owed messages."""
