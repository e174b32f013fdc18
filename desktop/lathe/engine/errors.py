"""Failures that the engine recovers from by itself."""

from lathe.core.errors import ModelError


class ComputeError(ModelError):
    """A forward pass failed, as when a GPU runs out of memory or is lost."""


class GpuError(ModelError):
    """The GPU failed, and the model was unloaded. The next request runs on the CPU."""
