"""Getting a model's profile: from the cache, or by trying the model in a throwaway process."""

import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lathe.core.errors import ModelError
from lathe.core.events import Status
from lathe.engine.cache.prompt_cache import digest
from lathe.engine.cancellation import Stop
from lathe.engine.llama import backends
from lathe.engine.loading.probe_process import REFUSED
from lathe.engine.loading.profile import Profile, identity
from lathe.system import hardware
from lathe.system.atomic import write_atomically
from lathe.system.processes import DETACHED
from lathe.system.relaunch import module_command
from lathe.system.settings import ModelSettings

PATIENCE_SECONDS = 900
_COMPUTE_SETTINGS = {"gpu_layers", "threads", "batch_size", "flash_attention", "kv_type"}


def profile_of(
    path: Path, settings: ModelSettings, use_gpu: bool, cache: Path, stop: Stop, report: Callable[[Status], None]
) -> Profile:
    key = digest((identity(path), settings.model_dump(include=_COMPUTE_SETTINGS), use_gpu))
    file = cache / "engine" / "profiles" / f"{key}.json"
    with suppress(OSError, ValueError):
        known = Profile.from_json(file.read_bytes())
        if known.tuned or not _quiet():
            return known
    report(Status("Trying this model and tuning it for your machine, once"))
    profile = _try(path, settings, use_gpu, stop)
    with suppress(OSError):
        write_atomically(file, profile.to_json())
    return profile


def _quiet() -> bool:
    crowd = hardware.Crowd()
    time.sleep(0.2)
    return crowd.quiet()


def _try(path: Path, settings: ModelSettings, use_gpu: bool, stop: Stop) -> Profile:
    arguments = [str(path), settings.model_dump_json(exclude_none=True), "gpu" if use_gpu else "cpu"]
    deadline = time.monotonic() + PATIENCE_SECONDS
    with subprocess.Popen(
        [*module_command("lathe.engine.loading.probe_process"), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=backends.driver_environment(),
        **DETACHED,
    ) as process:
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    output, errors = process.communicate(timeout=0.1)
                    break
                stop.check()
                if time.monotonic() > deadline:
                    raise ModelError(f"{path.name} did not load within {PATIENCE_SECONDS // 60} minutes.")
        finally:
            process.kill()
    for line in reversed(output.splitlines()):  # a crash while tuning leaves the profile from before it
        with suppress(ValueError):
            return Profile.from_json(line)
    raise ModelError(_failure(path, process.returncode, errors.decode(errors="replace").strip().splitlines() or [""]))


def _failure(path: Path, status: int, lines: list[str]) -> str:
    """Why a trial run gave no profile, from how it ended and its standard error."""
    if status == REFUSED:
        return lines[-1]
    if status in (0, 1, 2):
        return f"Lathe failed in its trial run of {path.name}, through no fault of the file: {lines[-1] or status}"
    name = signal.Signals(-status).name if -status in set(signal.Signals) else f"status {status:#x}"
    if name == "SIGKILL":
        return f"The trial run of {path.name} was killed, most likely for lack of memory."
    if name in ("SIGILL", "status 0xc000001d"):
        return "llama.cpp was built for a newer processor than this one. Install Lathe again on this machine."
    detail = next((line for line in lines if "GGML_" in line or "error" in line.lower()), "")
    return (
        f"{path.name} crashed llama.cpp in a trial run ({name}). The file is damaged or unsupported, "
        f"or there is too little memory. {detail}".strip()
    )
