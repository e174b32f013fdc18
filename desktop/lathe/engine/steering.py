"""Tips two close decisions that small models tend to get wrong. docs/accuracy.md has the measurements.

Each rule bars one token unless it leads clearly. Unlike a bias, that means the same at every
temperature, and leaves a model that is sure of itself alone.
"""

import numpy as np
from numpy.typing import NDArray

CALL_MARGIN = 1.0
"""By how many logits a call must beat any other way to start the reply."""
CLOSE_MARGIN = 0.5
"""By how many logits ending a call must beat adding one more optional argument."""


def doubt_call(logits: NDArray[np.float32], opener: int) -> None:
    """Models call a tool that merely sounds related to the request, but with less conviction."""
    if np.count_nonzero(logits > logits[opener] - CALL_MARGIN) > 1:
        logits[opener] = -np.inf


def doubt_close(logits: NDArray[np.float32], close: int, comma: int) -> None:
    """Models leave out an optional argument that the user gave more often than they invent one."""
    if logits[close] - logits[comma] < CLOSE_MARGIN:
        logits[close] = -np.inf
