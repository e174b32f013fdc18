"""Choosing among the builds of llama.cpp that an installer brings, one folder for each back end.

A GPU's driver is first started in a throwaway process, so one that crashes or hangs costs only that back end.
Every folder holds every CPU level, and llama.cpp loads the best that the processor has.
"""

import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lathe.core.errors import SettingsError
from lathe.system.paths import Paths
from lathe.system.processes import DETACHED, scrubbed_environment
from lathe.system.relaunch import is_frozen, module_command

VARIABLE = "LLAMA_CPP_LIB_PATH"
GPU_NAMES = {"metal": "Metal", "cuda": "CUDA", "vulkan": "Vulkan"}
"""By folder, the quickest first."""
PATIENCE_SECONDS = 60
NO_GPU = 66
_DRIVER_VARIABLES = (
    *(VARIABLE, "GGML_", "OMP_", "LD_", "DYLD_", "PYTHON", "XDG_", "DISPLAY", "WAYLAND_"),
    *("CUDA_", "__NV_", "HIP_", "HSA_", "ROCR_", "VK_", "MESA_", "DRI_", "ONEAPI_"),
)


@dataclass(frozen=True, slots=True)
class BackendChoice:
    """The folder of llama.cpp libraries to load: Metal, CUDA, Vulkan or CPU."""

    folder: Path
    problems: tuple[str, ...] = ()
    """Why a back end that was expected to work is not in use, in sentences."""


@cache
def choose() -> tuple[str, ...]:
    """Settle which libraries this process and its probes load, and return any problems. It may take seconds."""
    if not is_frozen() or VARIABLE in os.environ:
        return ()
    choice = best(Path(sys.prefix, "llama"), _wanted())
    os.environ[VARIABLE] = str(choice.folder)
    return choice.problems


def best(root: Path, wanted: str = "auto") -> BackendChoice:
    """The first folder under ``root`` that finds a GPU, trying the ``wanted`` one first, or else the CPU's."""
    problems: list[str] = []
    for backend in _order(wanted):
        name, folder = GPU_NAMES[backend], root / backend
        try:
            if folder.is_dir() and _finds_gpu(folder):
                return BackendChoice(folder, tuple(problems))
        except subprocess.TimeoutExpired:
            problems.append(f"{name} is not used: its driver did not answer. Update the graphics driver.")
        except subprocess.CalledProcessError:
            problems.append(f"{name} is not used: it crashed as it started. Update the graphics driver.")
        else:
            if backend == wanted:
                reason = "it found no GPU" if folder.is_dir() else "this installation does not have it"
                problems.append(f"{name} is not used, although the settings ask for it: {reason}.")
    return BackendChoice(root / "cpu", tuple(problems))


def driver_environment() -> dict[str, str]:
    """No keys, but all that decides which libraries and devices a process finds."""
    return scrubbed_environment(**{name: it for name, it in os.environ.items() if name.startswith(_DRIVER_VARIABLES)})


def _wanted() -> str:
    from lathe.system.settings_file import SettingsFile

    with suppress(SettingsError):  # reported by whatever else reads the file
        return SettingsFile(Paths.find().settings).load().backend
    return "auto"


def _order(wanted: str) -> Iterable[str]:
    return [] if wanted == "cpu" else sorted(GPU_NAMES, key=lambda backend: backend != wanted)


def _finds_gpu(folder: Path) -> bool:
    check = subprocess.run(
        module_command("lathe.engine.llama.gpu_check"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=driver_environment() | {VARIABLE: str(folder)},
        timeout=PATIENCE_SECONDS,
        **DETACHED,
    )
    if check.returncode == NO_GPU:
        return False
    check.check_returncode()
    return True
