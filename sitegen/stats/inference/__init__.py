"""Learning from data: a prior times a likelihood, scaled to 1."""
