"""The parts of `simulate`: running the `simulation`, and describing its `results`."""
