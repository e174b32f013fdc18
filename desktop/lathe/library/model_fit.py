"""Whether a model fits this machine's RAM and VRAM, and the memory budget that follows from them."""

from dataclasses import dataclass
from enum import Enum

from lathe.library.units import size_text
from lathe.system.memory_estimate import HEADROOM

GB = 10**9
UNKNOWN_CACHE_PER_TOKEN = 128 * 1024
"""For a file that is not here to be read: that of a typical 8B model with full attention."""
_KEPT_IN_RAM = 2 * GB
"""For the system, the window and a browser."""


class Fit(Enum):
    """The verdict on whether a model fits in this machine's VRAM or RAM."""

    GPU = "Fits the GPU"
    RAM = "Fits in memory"
    TIGHT = "Tight fit"
    NO = "Too large"


@dataclass(frozen=True, slots=True)
class Machine:
    """This machine's RAM and VRAM.

    Totals in bytes, not what is free now, so that the verdict does not change when a model is loaded.
    """

    ram: int
    vram: int = 0
    shared: bool = False
    """The GPU's memory is part of ``ram``, as on Apple silicon."""

    def __str__(self) -> str:
        gpu = f", {size_text(self.vram)} of it for the GPU" if self.shared else f" and {size_text(self.vram)} of VRAM"
        return f"{size_text(self.ram)} of RAM{gpu if self.vram else ''}"

    def fit(self, needed: int) -> Fit:
        if needed <= self._gpu_room:
            return Fit.GPU
        beside_ram = 0 if self.shared else self._gpu_room
        if needed <= self._ram_room + beside_ram:
            return Fit.RAM
        return Fit.TIGHT if needed <= self.ram + beside_ram - _KEPT_IN_RAM // 2 else Fit.NO

    def budget(self, available: int) -> int:
        """What loaded models may take together, given the RAM that is free or already theirs.

        With a GPU it is the GPU's memory, so that an idle model never pushes another onto the CPU.
        """
        in_ram = min(self._ram_room, available - HEADROOM)
        if not self.vram:
            return in_ram
        return min(self._gpu_room, in_ram) if self.shared else self._gpu_room

    @property
    def _gpu_room(self) -> int:
        return max(0, self.vram - HEADROOM)

    @property
    def _ram_room(self) -> int:
        return self.ram - max(_KEPT_IN_RAM, self.ram // 5)
