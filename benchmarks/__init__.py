"""Speed, measured beside the usual design. Run it with `make bench`."""
