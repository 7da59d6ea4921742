"""Regression. A `design` holds the columns, `least_squares` and `likelihood` fit them, and both give a `Solution`."""
