"""How much RAM or VRAM a model needs: the one estimate behind a card's fit, layer placement and the model pool."""

MIB = 2**20
COMPUTE_BUFFERS = 512 * MIB
HEADROOM = 512 * MIB
"""Left free on a device for other programs."""
USUAL_CONTEXT = 8192
"""The context that a model's fit is judged at. Layers leave the GPU rather than let the context fall below it."""


def memory_needed(weights: float, kv_cache: float) -> int:
    """In bytes, as both arguments are."""
    return round(weights + kv_cache) + COMPUTE_BUFFERS
