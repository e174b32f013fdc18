"""One module for each HTTP API that clients speak. Each reads an ``ApiRequest`` and writes a ``Reply``."""
