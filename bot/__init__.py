"""Everything with I/O: Discord, the database and the command line."""
