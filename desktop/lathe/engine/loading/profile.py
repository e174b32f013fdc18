"""What is learnt, once, about a model on this machine."""

import importlib.util
import os
import platform
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from lathe.engine.cache.prompt_cache import digest
from lathe.engine.decoding.pass_costs import PassCosts
from lathe.engine.loading.placement import Shape, Tuning
from lathe.system import hardware

VERSION = 4
"""Raise it when profiles or saved states of an earlier release must not be used."""


@dataclass(frozen=True, slots=True)
class Profile:
    """A model's measured memory shape, tuning and pass costs, cached for this machine."""

    shape: Shape
    tuning: Tuning
    costs: PassCosts = field(default_factory=PassCosts)
    tuned: bool = False
    """False until the machine has been quiet enough to time."""
    turn_seconds: float | None = None
    """How long a typical tool turn takes, once it is tuned."""
    integrated_gpu: bool = False
    """It ran on a GPU that may well be slower than the processor."""

    def to_json(self) -> bytes:
        return _ADAPTER.dump_json(self)

    @staticmethod
    def from_json(data: bytes) -> "Profile":
        return _ADAPTER.validate_json(data)


_ADAPTER = TypeAdapter(Profile)


def identity(model: Path) -> str:
    """Changes with the model's file, the build of llama.cpp, and the machine. Loads no library."""
    package = importlib.util.find_spec("llama_cpp")
    default = Path(package.origin).parent / "lib" if package and package.origin else ""
    libraries = sorted(Path(os.environ.get("LLAMA_CPP_LIB_PATH", default)).glob("*ggml*"))
    # A bundle is mounted at a new path each time, so the libraries are known by name.
    build = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in libraries if path.exists()]
    file = model.stat()
    machine = (platform.machine(), hardware.cores())
    return digest((VERSION, str(model.resolve()), file.st_size, file.st_mtime_ns, build, machine))
