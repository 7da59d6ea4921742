"""Which rows of a grid are data."""
