"""The parts of `compare`: the `comparison`, its groups of `rates` (from `tallies`) or `measurements`, its `tables`."""
