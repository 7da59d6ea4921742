"""The type of each column, and its values."""
