"""What the kinds about a chance p share: `observations`, a belief's `values`, how it is `drawn`, and an `estimator`."""
