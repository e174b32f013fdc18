"""Measuring the machine. GPUs are asked in a child process: their drivers take memory, and can crash."""

import json
import logging
import subprocess

from lathe.library.model_fit import Machine
from lathe.system.hardware import memory
from lathe.system.processes import DETACHED
from lathe.system.relaunch import module_command

logger = logging.getLogger(__name__)
TIMEOUT_SECONDS = 30


def measure_machine() -> Machine:
    """An integrated GPU is not counted, except Apple's: it is little quicker than the processor."""
    try:
        child = subprocess.run(
            module_command(__name__),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            timeout=TIMEOUT_SECONDS,
            **DETACHED,
        )
        vram, shared = json.loads(child.stdout.strip().rpartition(b"\n")[2])  # a driver may print before it
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        logger.warning("The GPUs could not be listed: %s", error)  # loading a model will say why
        vram, shared = 0, False
    return Machine(memory().total, vram, shared)


if __name__ == "__main__":
    from lathe.engine.llama.devices import devices

    gpus = [device for device in devices() if device.kind == "gpu"]
    print(json.dumps([sum(gpu.total for gpu in gpus), any(gpu.backend == "MTL" for gpu in gpus)]))
