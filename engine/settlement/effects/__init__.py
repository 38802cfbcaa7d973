"""What a row of a table can do."""
