"""The throwaway process that first loads a model, so that a native crash cannot take Lathe with it.

Its arguments are the model's path, its settings as JSON, and ``gpu`` or ``cpu``. It prints a profile as soon as
the model has run, and a better one after tuning. A refusal goes to standard error, with status ``REFUSED``.
"""

import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from lathe.core.errors import ModelError
from lathe.engine.loading.profile import Profile
from lathe.system import hardware
from lathe.system.settings import ModelSettings

REFUSED = 65


def probe(path: Path, settings: ModelSettings, use_gpu: bool) -> None:
    import numpy as np

    from lathe.engine.llama.context import LlamaContext, Weights
    from lathe.engine.llama.devices import devices, gpus
    from lathe.engine.loading import tuning
    from lathe.engine.loading.agreement import check_agreement, sample_logits
    from lathe.engine.loading.loader import free_gpu_memory, load

    crowd = hardware.Crowd()
    with closing(Weights(path, None, repack=False)) as weights:
        has_gpu = use_gpu and bool(free_gpu_memory())
        decided = settings.flash_attention is not None or has_gpu
        profile = Profile(
            tuning.measure_shape(weights), tuning.first_choice() if decided else tuning.for_processor(weights)
        )
        if has_gpu:
            with closing(LlamaContext(weights, 256, profile.tuning)) as context:
                on_cpu = sample_logits(context)
    context, placement = load(path, settings, profile, use_gpu)
    if placement.gpu_layers:
        profile = replace(profile, integrated_gpu=all(gpu.kind == "integrated gpu" for gpu in gpus(devices())))
    with closing(context):
        if placement.gpu_layers:
            check_agreement(sample_logits(context), on_cpu)
        for tokens in ([0, 1][: context.batch_size], [2]):
            if np.isnan(context.process(tokens, [len(tokens) - 1])).any():
                raise ModelError(f"{path.name} computes nonsense: its weights are damaged.")
    print(profile.to_json().decode(), flush=True)
    if crowd.quiet():
        crowd = hardware.Crowd()
        profile = tuning.tuned(context.weights, profile, settings, on_gpu=placement.gpu_layers > 0)
        if crowd.quiet():
            print(profile.to_json().decode(), flush=True)


if __name__ == "__main__":
    try:
        probe(Path(sys.argv[1]), ModelSettings.model_validate_json(sys.argv[2]), sys.argv[3] == "gpu")
    except ModelError as error:
        sys.stderr.buffer.write(f"\n{error}".encode(errors="replace"))
        sys.exit(REFUSED)
