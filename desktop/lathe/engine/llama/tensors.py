"""The size of each tensor in a GGUF, from ggml's own reader."""

import ctypes
import os
from pathlib import Path

from lathe.core.errors import ModelError
from lathe.engine.llama.binding import complaint, ggml_base
from lathe.engine.llama.devices import call


class _ReaderParams(ctypes.Structure):
    _fields_ = (("no_alloc", ctypes.c_bool), ("ctx", ctypes.c_void_p))


def tensor_sizes(path: Path) -> dict[str, int]:
    """In bytes, by name."""
    file = ctypes.c_void_p(call(ggml_base.gguf_init_from_file, ctypes.c_void_p, os.fsencode(path), _ReaderParams(True)))
    if not file:
        raise ModelError(f"{path.name} cannot be read: {complaint()}.")
    try:
        sizes = {}
        for index in map(ctypes.c_int64, range(call(ggml_base.gguf_get_n_tensors, ctypes.c_int64, file))):
            name = call(ggml_base.gguf_get_tensor_name, ctypes.c_char_p, file, index).decode(errors="replace")
            sizes[name] = call(ggml_base.gguf_get_tensor_size, ctypes.c_size_t, file, index)
        return sizes
    finally:
        call(ggml_base.gguf_free, None, file)
