"""The public Python API: ``get_model`` and ``chain``, async and blocking."""
