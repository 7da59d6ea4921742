"""The parts of the `bayes` kind: its `model` and that one's `graph`, what it `found`, and its `tables` and `charts`."""
