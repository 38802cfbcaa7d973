"""The rules of play: synchronous, with no Discord, SQL, clock or global random."""
