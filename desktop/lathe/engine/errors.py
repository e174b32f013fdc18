"""Failures that the engine recovers from by itself."""

from lathe.core.errors import ModelError


class ComputeError(ModelError):
    """A forward pass failed, as when a GPU runs out of memory or is lost."""
