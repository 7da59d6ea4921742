"""The parts of `plot`: the `keys` of a layer, how they become `layers`, and the `graphs` of expressions."""
