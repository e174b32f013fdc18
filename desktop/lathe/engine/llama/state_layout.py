"""Converting llama.cpp's saved KV cache between the layouts of its two kinds of attention.

The layout is private to llama.cpp, so this is used only for a model that has passed ``flash_attention.can_switch``.
"""

import struct

import numpy as np
from numpy.typing import NDArray

from lathe.core.errors import ModelError

State = NDArray[np.uint8]

HEADER = 8
"""The bytes before a state in memory: a magic number, and the sequence's."""
FILE_HEADER = 12
"""Those before a state in a file: a magic number, a version, and a count of no tokens."""


def transpose_values(state: State, caches: int, *, sectioned: bool) -> None:
    """Flash attention keeps a row of values for each token, and the other kind a column. Changes one to the other.

    The layout is that of ``llama_kv_cache::state_write``, without a header: a cache for the full layers, then one for
    any sliding layers. Recurrent state follows them, and is the same for both kinds. ``sectioned`` means M-RoPE.
    """
    at = 0

    def read(layout: str) -> tuple[int, ...]:
        nonlocal at
        at += struct.calcsize(layout)
        return struct.unpack_from(layout, state.data, at - struct.calcsize(layout))

    def rewrite(layout: str, *values: int) -> None:
        struct.pack_into(layout, state.data, at - struct.calcsize(layout), *values)

    try:
        for _ in range(caches):
            _streams, cells = read("=II")
            if not cells:
                continue
            at += cells * (24 if sectioned else 12)
            by_column, layers, *rotations = read("=IIII")
            rewrite("=IIII", not by_column, layers, *rotations)
            for _ in range(layers):
                _type, key_bytes = read("=iQ")
                at += cells * key_bytes
            for _ in range(layers):
                if by_column:
                    kind, _bytes, width = read("=iII")
                    rewrite("=iQ", kind, 2 * width)
                else:
                    kind, row_bytes = read("=iQ")
                    rewrite("=iII", kind, 2, width := row_bytes // 2)
                values = state[at : at + 2 * width * cells].view(np.uint16)
                values[:] = values.reshape((width, cells) if by_column else (cells, width)).T.ravel()
                at += values.nbytes
    except (struct.error, ValueError):
        raise ModelError("This model's state has a layout that Lathe does not know.") from None
