"""Loading a model where it fits in the memory that is free now."""

from collections.abc import Callable
from pathlib import Path

from lathe.core.errors import ModelError
from lathe.engine.llama.context import LlamaContext, Weights
from lathe.engine.llama.devices import devices, gpus
from lathe.engine.loading.placement import Placement, place, within_memory
from lathe.engine.loading.profile import Profile
from lathe.system import hardware
from lathe.system.settings import ModelSettings


def free_gpu_memory() -> list[int]:
    return [gpu.free for gpu in gpus(devices())]


def load(
    path: Path,
    settings: ModelSettings,
    profile: Profile,
    use_gpu: bool,
    progress: Callable[[float], bool] = lambda fraction: True,
) -> tuple[LlamaContext, Placement]:
    tuning = profile.tuning.overridden(settings)
    free = free_gpu_memory() if use_gpu else []
    memory = hardware.memory()
    placement = place(profile.shape, tuning.kv_type, settings, memory.available, free)
    if (needed := profile.shape.cache(placement.context_size, tuning.kv_type)) > memory.total + sum(free):
        raise ModelError(
            f"A context of {placement.context_size} tokens needs {needed / 1e9:.0f} GB, which is more memory than "
            "this machine has. Lower context_size."
        )
    tuning = within_memory(tuning, profile.shape, placement.context_size, memory.available)
    weights = Weights(path, placement.gpu_layers if free else None, progress)
    try:
        return LlamaContext(weights, placement.context_size, tuning), placement
    except ModelError:
        weights.close()
        raise
