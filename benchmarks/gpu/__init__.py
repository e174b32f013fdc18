"""The model tests and the benchmarks on a GPU. See ``python -m benchmarks.gpu --help``."""
