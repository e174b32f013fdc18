"""Loading llama.cpp. Importing this module does it, or raises a ``ModelError`` that says what to install."""

import ctypes
import logging
import os
from collections import deque
from typing import Any

from lathe.core.errors import ModelError
from lathe.engine.llama import backends
from lathe.system.relaunch import is_frozen


def _remedy() -> str:
    if is_frozen():
        return "Install Lathe again."
    if chosen := os.environ.get(backends.VARIABLE):
        return f"Install this release's llama.cpp libraries in {chosen}, or unset {backends.VARIABLE}."
    return (
        "Install a C++ compiler (Debian and Ubuntu: build-essential; macOS: xcode-select --install; Windows: "
        "Visual Studio Build Tools) and the driver that a GPU build needs, then run: "
        "uv sync --reinstall-package llama-cpp-python"
    )


backends.choose()
try:
    from llama_cpp import llama_cpp as llama
    from llama_cpp._ctypes_extensions import load_shared_library

    ggml = load_shared_library("ggml", llama._base_path)
    ggml_base = load_shared_library("ggml-base", llama._base_path)
except (ImportError, OSError, RuntimeError, AttributeError) as error:
    raise ModelError(f"llama.cpp cannot be loaded: {error}. {_remedy()}") from error

__all__ = ["complaint", "ggml", "ggml_base", "llama", "mtmd_library"]

_ERROR_LEVEL = 4
_log = logging.getLogger("lathe.llama")
_errors: deque[str] = deque(maxlen=3)


def complaint() -> str:
    """What llama.cpp last gave as the reason for a failure. Asking clears it."""
    reason = _errors[0] if _errors else "llama.cpp gave no reason"
    _errors.clear()
    return reason


def mtmd_library() -> Any:
    """The binding of llama.cpp's multimodal library, which only pictures need."""
    os.environ["MTMD_CPP_LIB"] = str(llama._base_path)
    try:
        from llama_cpp import mtmd_cpp
    except (ImportError, OSError, RuntimeError, AttributeError) as error:
        raise ModelError(f"llama.cpp's library for pictures cannot be loaded: {error}. {_remedy()}") from error
    mtmd_cpp.mtmd_helper_log_set(_callback, ctypes.c_void_p())
    return mtmd_cpp


def _on_log(level: int, text: bytes, _: object) -> None:
    line = text.decode(errors="replace").strip()
    _log.debug("%s", line)
    if level == _ERROR_LEVEL:
        _errors.append(line.partition(": ")[2] or line)


_callback = llama.llama_log_callback(_on_log)
llama.llama_log_set(_callback, ctypes.c_void_p())
if not ggml.ggml_backend_reg_count():  # a build whose back ends are libraries of their own
    ggml.ggml_backend_load_all_from_path(os.fsencode(llama._base_path))
llama.llama_backend_init()
