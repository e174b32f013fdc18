"""Loading a model where it fits in the memory that is free now."""

from collections.abc import Callable
from pathlib import Path

from lathe.core.errors import ModelError
from lathe.engine.llama.context import LEAST_CELLS, LlamaContext, Weights
from lathe.engine.llama.devices import devices, gpus
from lathe.engine.loading.placement import KV_SCALE, Placement, place, within_memory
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
    cards = gpus(devices()) if use_gpu else []
    free, memory = [gpu.free for gpu in cards], hardware.memory()
    # An integrated GPU that has more than all of the RAM was given memory of its own by the firmware.
    shared = any((gpu.backend == "MTL" or gpu.kind == "integrated gpu") and gpu.total <= memory.total for gpu in cards)
    total = memory.total + (0 if shared else sum(free))
    placement = place(profile.shape, tuning.kv_type, settings, memory.available, free, shared=shared)
    if (needed := profile.shape.cache(placement.context_size, tuning.kv_type)) > total:
        raise ModelError(
            f"A context of {placement.context_size} tokens needs {needed / 1e9:.0f} GB, which is more memory than "
            "this machine has. Lower context_size."
        )
    tuning = within_memory(tuning, profile.shape, placement.context_size, memory.available)
    weights = Weights(path, placement.gpu_layers if free else None, progress, cpu_experts=placement.cpu_experts)
    # Growing copies the state, as changing attention does, so it needs the same room and the same trial.
    grows = tuning.flash_prompts and not weights.on_gpu
    try:
        context = LlamaContext(weights, placement.context_size, tuning, grow_from=LEAST_CELLS if grows else None)
    except ModelError:
        weights.close()
        raise
    per_token = profile.shape.cache_per_token * KV_SCALE[tuning.kv_type]
    hardware.set_aside(context, lambda it: int((it.size - it.cells) * per_token) if it.pointer else 0)
    return context, placement
