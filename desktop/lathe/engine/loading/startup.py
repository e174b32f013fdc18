"""From a file to a running engine, by way of a trial run, the CPU if the GPU fails, and safe settings."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from lathe.core.errors import ModelError
from lathe.core.events import Notice, Status
from lathe.engine.cache.prompt_cache import DEFAULT_CAP_MB, PromptCache, digest
from lathe.engine.cancellation import Stop
from lathe.engine.llama import backends
from lathe.engine.loading.crash_marker import SAFE_SETTINGS, CrashMarker
from lathe.engine.loading.placement import context_notice, most_sequences
from lathe.engine.loading.probe import profile_of
from lathe.engine.loading.profile import identity
from lathe.system import hardware
from lathe.system.settings import ModelSettings

if TYPE_CHECKING:
    from lathe.engine.runner import ModelRunner

_SAFE = ", ".join(f"{name} = {str(value).lower()}" for name, value in SAFE_SETTINGS.items())


def start(
    path: Path,
    name: str,
    settings: ModelSettings,
    cache: Path,
    stop: Stop,
    report: Callable[[Status], None],
    projector: Path | None = None,
) -> "ModelRunner":
    try:
        return _start_anywhere(path, name, settings, cache, stop, report, projector)
    except ModelError as error:
        if not path.name.startswith("sha256-"):
            raise
        raise ModelError(
            f"{str(error).replace(path.name, name)} Some of Ollama's own builds run only in Ollama: use this one as "
            f"ollama/{name}, or download a model with `lathe models pull`."
        ) from None


def _start_anywhere(
    path: Path,
    name: str,
    settings: ModelSettings,
    cache: Path,
    stop: Stop,
    report: Callable[[Status], None],
    projector: Path | None,
) -> "ModelRunner":
    _check(path)
    notices = list(backends.choose())
    if (crashes := CrashMarker(cache, path).count()) > 1:
        settings = settings.overridden(SAFE_SETTINGS)
        notices.append(f"Lathe ended abruptly {crashes} times while running {name}, so it uses safe settings: {_SAFE}.")
    elif crashes:
        notices.append(f"Lathe ended abruptly while running {name}. If it crashed, try the safe settings: {_SAFE}.")
    use_gpu = settings.gpu_layers != 0
    try:
        runner = _start(path, name, settings, use_gpu, cache, stop, report, projector)
    except ModelError as error:
        if not use_gpu:
            raise
        runner = _start(path, name, settings, False, cache, stop, report, projector)
        notices.append(f"{name} failed on the GPU, so it runs on the CPU. {error}")
    runner.notices += map(Notice, notices)
    return runner


def _check(path: Path) -> None:
    try:
        if not path.is_file():
            raise ModelError(f"There is no model file at {path}.")
        with path.open("rb") as file:
            if file.read(4) != b"GGUF":
                raise ModelError(f"{path.name} is not a GGUF file.")
    except OSError as error:
        raise ModelError(f"{path} cannot be read: {error.strerror}.") from None


def _start(
    path: Path,
    name: str,
    settings: ModelSettings,
    use_gpu: bool,
    cache: Path,
    stop: Stop,
    report: Callable[[Status], None],
    projector: Path | None,
) -> "ModelRunner":
    profile = profile_of(path, settings, use_gpu, cache, stop, report)
    if profile.integrated_gpu and profile.turn_seconds and settings.gpu_layers is None:
        on_cpu = profile_of(path, settings, False, cache, stop, report)
        if on_cpu.turn_seconds and on_cpu.turn_seconds < profile.turn_seconds:
            profile, use_gpu = on_cpu, False
    from lathe.engine.loading.loader import free_gpu_memory, load  # only once the library has been seen to work
    from lathe.engine.runner import ModelRunner

    def progress(fraction: float) -> bool:
        report(Status(f"Loading {name}", fraction))
        return not stop.is_set

    has_gpu, free = use_gpu and bool(free_gpu_memory()), hardware.memory().available
    try:
        context, placement = load(path, settings, profile, use_gpu, progress)
    except ModelError:
        stop.check()
        raise
    tuning = context.given_tuning
    key = digest((identity(path), tuning.flash_attention, tuning.kv_type))
    saved = PromptCache(cache, key, DEFAULT_CAP_MB if settings.disk_cache_mb is None else settings.disk_cache_mb)
    memory = profile.shape.needed(placement.context_size, tuning.kv_type)
    on_gpu = context.weights.on_gpu
    parallel = most_sequences(profile.shape, settings, free - (0 if on_gpu else memory), on_gpu=on_gpu)
    try:
        runner = ModelRunner(name, context, settings, tuning, profile.costs, saved, projector, parallel)
    except ModelError:
        context.close()
        context.weights.close()
        raise
    runner.memory, runner.sequence_memory = memory, profile.shape.per_sequence
    if short := context_notice(name, profile.shape, tuning.kv_type, settings, placement.context_size):
        runner.notices.append(Notice(short))
    layers = profile.shape.layers
    if has_gpu and settings.gpu_layers is None and placement.gpu_layers < layers:
        fit = f"{placement.gpu_layers} of {name}'s {layers} layers fit in the GPU's free memory"
        runner.notices.append(Notice(f"{fit}. The rest run on the CPU, which is slower."))
    elif spilled := len(placement.cpu_experts):
        runner.notices.append(
            Notice(f"The experts of {spilled} of {name}'s layers run on the CPU, for lack of GPU memory.")
        )
    elif settings.gpu_layers and not has_gpu and use_gpu:
        runner.notices.append(Notice(f"No GPU was found, so {name} runs on the CPU."))
    return runner
