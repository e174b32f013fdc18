"""Listing the compute devices that llama.cpp finds: CPU, GPUs and their free memory."""

import ctypes
from dataclasses import dataclass
from typing import Any, Literal

from lathe.system import hardware

Kind = Literal["cpu", "gpu", "integrated gpu", "accelerator"]
_KINDS: dict[int, Kind] = {0: "cpu", 1: "gpu", 2: "integrated gpu"}


@dataclass(frozen=True, slots=True)
class Device:
    """A CPU, GPU or accelerator, with its RAM or VRAM."""

    backend: str
    """Such as CPU, CUDA, Vulkan or MTL."""
    description: str
    kind: Kind
    free: int
    """Bytes of memory, as is ``total``."""
    total: int


def devices() -> list[Device]:
    """Loads llama.cpp and starts its drivers, so call it off the window's thread. Raises ``ModelError``."""
    from lathe.engine.llama.binding import ggml, ggml_base

    found = []
    for index in range(ggml.ggml_backend_dev_count()):
        device = ctypes.c_void_p(call(ggml.ggml_backend_dev_get, ctypes.c_void_p, ctypes.c_size_t(index)))
        backend = ctypes.c_void_p(call(ggml_base.ggml_backend_dev_backend_reg, ctypes.c_void_p, device))
        name = call(ggml_base.ggml_backend_reg_name, ctypes.c_char_p, backend).decode()
        description = call(ggml_base.ggml_backend_dev_description, ctypes.c_char_p, device).decode(errors="replace")
        kind = _KINDS.get(ggml_base.ggml_backend_dev_type(device), "accelerator")
        if kind == "cpu":  # llama.cpp reports all of the machine's memory as free
            memory = hardware.memory()
            found.append(Device(name, description.strip(), kind, memory.available, memory.total))
        else:
            free, total = ctypes.c_size_t(), ctypes.c_size_t()
            call(ggml_base.ggml_backend_dev_memory, None, device, ctypes.byref(free), ctypes.byref(total))
            found.append(Device(name, description.strip(), kind, free.value, total.value))
    return found


def gpus(found: list[Device]) -> list[Device]:
    """Those that llama.cpp spreads a model over: an integrated GPU only where there is no other."""
    return [each for each in found if each.kind == "gpu"] or [each for each in found if each.kind == "integrated gpu"]


def call(function: Any, result: Any, *arguments: Any) -> Any:
    """Calls a C function of ggml's that the binding does not declare."""
    function.restype = result
    return function(*arguments)
