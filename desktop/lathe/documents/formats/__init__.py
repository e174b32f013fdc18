"""One parser for each file format. They run in the worker process, which is the only one to import them."""
