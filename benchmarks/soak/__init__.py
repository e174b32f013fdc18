"""The reliability soak: ``python -m benchmarks.soak``. Each part returns its figures, or fails an assertion."""
