"""A throwaway process that starts a back end's driver, and says by its exit code whether it found a GPU."""

import sys

from lathe.engine.llama.backends import NO_GPU
from lathe.engine.llama.devices import devices, gpus

if __name__ == "__main__":
    sys.exit(0 if gpus(devices()) else NO_GPU)
