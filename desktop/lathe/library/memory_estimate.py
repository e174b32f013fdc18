"""Whether a model suits this machine's memory."""

from dataclasses import dataclass
from enum import Enum

from lathe.library.units import size_text

GB = 10**9
USUAL_CONTEXT = 8192
UNKNOWN_CACHE_PER_TOKEN = 128 * 1024
"""For a file that is not here to be read: that of a typical 8B model with full attention."""
_BUFFERS = GB // 2
_KEPT_ON_GPU = GB // 2
_KEPT_IN_RAM = 2 * GB
"""For the system, the window and a browser."""


class Fit(Enum):
    GPU = "Fits the GPU"
    RAM = "Fits in memory"
    TIGHT = "Tight fit"
    NO = "Too large"


@dataclass(frozen=True, slots=True)
class Machine:
    """Totals in bytes, not what is free now, so that the verdict does not change when a model is loaded."""

    ram: int
    vram: int = 0
    shared: bool = False
    """The GPU's memory is part of ``ram``, as on Apple silicon."""

    def __str__(self) -> str:
        gpu = f", {size_text(self.vram)} of it for the GPU" if self.shared else f" and {size_text(self.vram)} of VRAM"
        return f"{size_text(self.ram)} of RAM{gpu if self.vram else ''}"

    def fit(self, needed: int) -> Fit:
        if needed <= self.vram - _KEPT_ON_GPU:
            return Fit.GPU
        room = self.ram + (0 if self.shared else max(0, self.vram - _KEPT_ON_GPU))
        if needed <= room - max(_KEPT_IN_RAM, self.ram // 5):
            return Fit.RAM
        return Fit.TIGHT if needed <= room - _KEPT_IN_RAM // 2 else Fit.NO


def memory_needed(size: int, cache_per_token: int, context: int) -> int:
    return size + cache_per_token * context + _BUFFERS
