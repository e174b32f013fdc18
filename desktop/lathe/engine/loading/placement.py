"""GPU offloading and context size: how to lay a model out in this machine's memory. Pure arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from lathe.system.memory_estimate import COMPUTE_BUFFERS, HEADROOM, MIB, USUAL_CONTEXT, memory_needed
from lathe.system.settings import ModelSettings

EXPERT_TENSORS = r"\.ffn_(up|down|gate|gate_up)_(ch|)exps"
KvType = Literal["f16", "q8_0", "q4_0"]

KV_SCALE: dict[KvType, float] = {"f16": 1.0, "q8_0": 34 / 64, "q4_0": 18 / 64}
RESERVE = COMPUTE_BUFFERS + HEADROOM
"""Left free on each device, for compute buffers and for other programs."""
LEAST_CONTEXT = 4096
MOST_CONTEXT_ON_CPU = 16384
MOST_CONTEXT_ON_GPU = 32768
MOST_SEQUENCES = 4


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
    embeddings: int = 0
    """The part of ``weights`` that only looks up input tokens, and always stays on the CPU."""
    experts: tuple[int, ...] = ()
    """In a mixture of experts, the part of ``weights`` that is each layer's experts."""

    def cache(self, context: int, kv_type: KvType) -> float:
        return self.cache_fixed + context * self.cache_per_token * KV_SCALE[kv_type]

    @property
    def per_sequence(self) -> int:
        """What one more sequence adds: its own recurrent state and windows, and five checkpoints of them at most."""
        return 6 * self.cache_fixed

    def needed(self, context: int, kv_type: KvType) -> int:
        return memory_needed(self.weights, self.cache(context, kv_type))


@dataclass(frozen=True, slots=True)
class Tuning:
    """llama.cpp's performance parameters: threads, batch size, flash attention and KV cache quantisation."""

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
    """How many layers are offloaded to the GPU, which of them leave their experts behind, and the context size."""

    gpu_layers: int
    context_size: int
    cpu_experts: tuple[int, ...] = ()


def place(
    shape: Shape, kv_type: KvType, settings: ModelSettings, ram: int, gpus: Sequence[int], *, shared: bool = False
) -> Placement:
    """``ram`` and ``gpus`` are free bytes, and ``shared`` says that the GPU's are part of ``ram`` (unified memory).

    What ``settings`` names is kept, whether it fits or not.
    """
    vram = sum(max(0, free - RESERVE) for free in gpus)
    dense = shape.weights - shape.embeddings - sum(shape.experts)
    layers = settings.gpu_layers if gpus else 0
    if layers is None:
        whole = dense + shape.cache(settings.context_size or min(USUAL_CONTEXT, shape.trained_context), kv_type)
        layers = min(int(shape.layers * vram / whole), shape.layers)
        cpu_experts = _spilled(shape.experts, vram - whole) if layers else ()
    else:
        layers, cpu_experts = min(layers, shape.layers), ()
    if settings.context_size:
        return Placement(layers, settings.context_size, cpu_experts)

    share = layers / shape.layers
    gpu_weights = share * (dense + sum(shape.experts) - sum(shape.experts[layer] for layer in cpu_experts))
    in_ram = 1 if shared else 1 - share
    ram_weights = shape.weights if shared else shape.weights - gpu_weights

    def fits(context: int) -> bool:
        """Up to the usual context, by the estimate on a model's card. Beyond it, only with room to copy the cache."""
        cache = shape.cache(context, kv_type)
        spare = in_ram * cache + HEADROOM if context > USUAL_CONTEXT else 0
        on_gpu = gpu_weights + share * cache <= vram
        return on_gpu and (not in_ram or memory_needed(ram_weights, in_ram * cache) + spare <= ram)

    most = MOST_CONTEXT_ON_GPU if layers else MOST_CONTEXT_ON_CPU
    context = max((size for size in range(LEAST_CONTEXT, most + 1, 1024) if fits(size)), default=LEAST_CONTEXT)
    return Placement(layers, min(context, shape.trained_context), cpu_experts)


def _spilled(experts: Sequence[int], room: float) -> tuple[int, ...]:
    """The layers whose experts stay on the CPU, where a token uses only a few of them. Evenly, to suit several GPUs."""
    if sum(experts) <= max(0, room):
        return ()
    layers = [layer for layer, size in enumerate(experts) if size]
    count = len(layers) - int(max(0, room) // max(experts))
    return tuple(layers[index * len(layers) // count] for index in range(count))


def most_sequences(shape: Shape, settings: ModelSettings, spare_ram: int, *, on_gpu: bool) -> int:
    """How many replies may be decoded together. They share the context's cells, so only fixed state needs room."""
    if settings.parallel:
        return settings.parallel
    room = max(0, spare_ram) // max(1, shape.per_sequence)
    if on_gpu:
        room = min(room, HEADROOM // max(1, shape.cache_fixed))
    return min(1 + room, MOST_SEQUENCES) if shape.cache_fixed > MIB else MOST_SEQUENCES


def context_notice(name: str, shape: Shape, kv_type: KvType, settings: ModelSettings, context: int) -> str | None:
    """What to tell the user if a lack of free memory made the context smaller than usual."""
    usual = min(USUAL_CONTEXT, shape.trained_context)
    if settings.context_size or context >= usual:
        return None
    return (
        f"Memory is short, so {name} has a context of {context:,} tokens. The usual {usual:,} need "
        f"{shape.needed(usual, kv_type) / 1e9:.1f} GB free. Close other programs and load it again, "
        "or set context_size."
    )


def within_memory(tuning: Tuning, shape: Shape, context: int, ram: int) -> Tuning:
    """Changing attention for a prompt takes two more copies of the cache. Without room, flash attention stays on."""
    if tuning.flash_prompts and shape.weights + 3 * shape.cache(context, tuning.kv_type) > ram - RESERVE:
        return replace(tuning, flash_attention=None, flash_prompts=False)
    return tuning
