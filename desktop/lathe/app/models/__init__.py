"""Models: resolving a name, the pool of loaded models, downloads and remote providers."""
