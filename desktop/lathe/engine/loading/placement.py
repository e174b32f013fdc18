"""Choosing how to lay a model out in this machine's memory. Pure arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from lathe.system.settings import ModelSettings

KvType = Literal["f16", "q8_0", "q4_0"]

MIB = 2**20
KV_SCALE: dict[KvType, float] = {"f16": 1.0, "q8_0": 34 / 64, "q4_0": 18 / 64}
RESERVE = 1024 * MIB
"""Left free on each device, for compute buffers and for other programs."""
LEAST_CONTEXT = 4096
GOOD_CONTEXT = 8192
"""Layers leave the GPU rather than let the context fall below this."""
MOST_CONTEXT_ON_CPU = 16384
MOST_CONTEXT_ON_GPU = 32768


@dataclass(frozen=True, slots=True)
class Shape:
    """What a model needs, in bytes, with an f16 cache."""

    layers: int
    """Those that can go to a GPU, the output layer included."""
    weights: int
    trained_context: int
    cache_per_token: int
    cache_fixed: int
    """Recurrent state and sliding windows, which do not grow with the context."""

    def cache(self, context: int, kv_type: KvType) -> float:
        return self.cache_fixed + context * self.cache_per_token * KV_SCALE[kv_type]


@dataclass(frozen=True, slots=True)
class Tuning:
    threads: int
    batch_threads: int
    batch_size: int = 512
    flash_attention: bool | None = None
    """``None`` is on wherever the device supports it."""
    kv_type: KvType = "f16"
    flash_prompts: bool = False
    """Flash attention is off, except while a long prompt is read."""

    def overridden(self, settings: ModelSettings) -> "Tuning":
        flash = self.flash_attention if settings.flash_attention is None else settings.flash_attention
        kv_type = settings.kv_type or ("f16" if flash is False else self.kv_type)
        if kv_type != "f16" and settings.flash_attention is None:
            flash = None  # a quantised cache needs it
        threads, batch_threads = settings.threads or self.threads, settings.threads or self.batch_threads
        flash_prompts = self.flash_prompts and flash is False and settings.flash_attention is None
        return Tuning(threads, batch_threads, settings.batch_size or self.batch_size, flash, kv_type, flash_prompts)


@dataclass(frozen=True, slots=True)
class Placement:
    gpu_layers: int
    context_size: int


def place(shape: Shape, kv_type: KvType, settings: ModelSettings, ram: int, gpus: Sequence[int]) -> Placement:
    """``ram`` and ``gpus`` are free bytes. What ``settings`` names is kept, whether it fits or not."""
    vram = sum(max(0, free - RESERVE) for free in gpus)
    layers = settings.gpu_layers if gpus else 0
    if layers is None:
        context = settings.context_size or min(GOOD_CONTEXT, shape.trained_context)
        layers = int(shape.layers * vram / (shape.weights + shape.cache(context, kv_type)))
    layers = min(layers, shape.layers)
    if settings.context_size:
        return Placement(layers, settings.context_size)

    share = layers / shape.layers

    def fits(context: int) -> bool:
        cache = shape.cache(context, kv_type)
        on_gpu = share * (shape.weights + cache) <= vram
        return on_gpu and (share == 1 or (1 - share) * (shape.weights + 2 * cache) <= ram - RESERVE)

    most = MOST_CONTEXT_ON_GPU if layers else MOST_CONTEXT_ON_CPU
    context = max((size for size in range(LEAST_CONTEXT, most + 1, 1024) if fits(size)), default=LEAST_CONTEXT)
    return Placement(layers, min(context, shape.trained_context))


def within_memory(tuning: Tuning, shape: Shape, context: int, ram: int) -> Tuning:
    """Changing attention for a prompt takes two more copies of the cache. Without room, flash attention stays on."""
    if tuning.flash_prompts and shape.weights + 3 * shape.cache(context, tuning.kv_type) > ram - RESERVE:
        return replace(tuning, flash_attention=None, flash_prompts=False)
    return tuning
