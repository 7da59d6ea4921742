"""What `compare`, `crosstab` and `fit` share: checked `cells`, `estimates` with errors, and `findings` to show."""
