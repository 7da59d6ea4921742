"""The parts of `chain`: its `states`."""
