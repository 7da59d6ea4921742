"""Runs an article's SQL on DuckDB, so that the result is exact, the same everywhere, and made of nothing else."""
