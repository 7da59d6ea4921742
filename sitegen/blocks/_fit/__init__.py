"""The parts of `fit`: its `predictors`, the values of the `regression`, and its `charts`."""
