"""Whether Lathe works on the GPU: ``python -m benchmarks.gpu.checks doctor | ask MODEL | logits [MODEL]``."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lathe.engine.llama.context import Logits

ALL_LAYERS = 999
TOKENS, TAIL, SHORT_PASS = 200, 8, 20
"""A back end chooses its kernel by the size of a pass, so a wrong one may show at only one size."""
MOST_ERROR = 0.2
"""Of the spread of the CPU's logits. At Q4_K_M, rounding makes even the CPU's own routes differ by 0.05."""
MOST_TINY_ERROR = 0.02
"""The tiny models are not quantised."""


def lathe(*arguments: str | Path) -> str:
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as workspace:
        environment = os.environ | {"LATHE_HOME": home, "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
        command = [sys.executable, "-m", "lathe", *arguments]
        output = subprocess.run(command, cwd=workspace, env=environment, stdout=subprocess.PIPE, text=True).stdout
        print(output)
        for profile in Path(home).rglob("profiles/*.json"):
            print("Profile:", profile.read_text())
    return output


def doctor() -> Iterator[str]:
    """Each check yields what is wrong."""
    if not any(each["subject"] == "GPU" and each["state"] == "ok" for each in json.loads(lathe("doctor", "--json"))):
        yield "lathe doctor lists no GPU."


def ask(model: Path) -> Iterator[str]:
    options = ("-o", "temperature", "0", "-o", "gpu_layers", str(ALL_LAYERS))  # so that using the CPU gives a notice
    lines = lathe("ask", "-m", model, *options, "--json", "What is 1234 * 4346?").splitlines()

    def events(kind: str) -> list[dict[str, Any]]:
        return [event for event in map(json.loads, lines) if event["type"] == kind]

    yield from (notice["text"] for notice in events("notice") if "CPU" in notice["text"])
    if [call["name"] for call in events("tool_call")] != ["calculate"]:
        yield "The model did not call calculate once."
    if "5362964" not in "".join(event["text"] for event in events("text")).replace(",", ""):
        yield "The answer does not hold the product."


def logits(model: Path | None = None) -> Iterator[str]:
    """With no model, a tiny one of each kind of state, and a mixture of experts."""
    from tests.engine.tiny import KINDS, write_model

    if model:
        yield from _compare(model, MOST_ERROR)
        return
    with tempfile.TemporaryDirectory() as folder:
        for kind in KINDS:
            yield from _compare(write_model(Path(folder, f"{kind}.gguf"), kind), MOST_TINY_ERROR)
        yield from _compare(
            write_model(Path(folder, "mixture.gguf"), "full", experts=4), MOST_TINY_ERROR, cpu_experts=(0,)
        )


def _compare(path: Path, most_error: float, cpu_experts: Sequence[int] = ()) -> Iterator[str]:
    from lathe.engine.llama.binding import llama
    from lathe.engine.llama.context import Weights
    from lathe.engine.loading.agreement import logit_error

    with closing(Weights(path, None)) as weights:
        half = llama.llama_model_n_layer(weights.pointer) // 2 + 1  # the output layer goes first
    placements = {"no layers": (None, ()), "half the layers": (half, ()), "all layers": (ALL_LAYERS, ())}
    if cpu_experts:
        placements["all but some experts"] = (ALL_LAYERS, cpu_experts)
    found = {offload: _routes(path, *placement) for offload, placement in placements.items()}
    expected = found["no layers"]["in one pass"]
    for offload, routes in found.items():
        for route, row in routes.items():
            error = logit_error(row, expected)
            print(line := f"{path.stem}, {offload} on the GPU, {route}: off by {error:.2g}")
            if not error < most_error:
                yield line


def _routes(path: Path, gpu_layers: int | None, cpu_experts: Sequence[int]) -> dict[str, "Logits"]:
    """The logits after the same tokens, reached in each way that the engine reaches them."""
    from benchmarks.workloads import prose
    from lathe.engine.cache.kv_cache import KVCache
    from lathe.engine.llama.context import LlamaContext, Weights
    from lathe.engine.loading.placement import Tuning
    from lathe.engine.prompt.vocabulary import Vocabulary

    with (
        closing(Weights(path, gpu_layers, cpu_experts=cpu_experts)) as weights,
        closing(LlamaContext(weights, 1024, Tuning(1, 1))) as context,
        tempfile.TemporaryDirectory() as folder,
    ):
        tokens = Vocabulary(weights.pointer).tokenize(prose(0, TOKENS))[:TOKENS]
        start, tail, state = tokens[:-TAIL], tokens[-TAIL:], Path(folder, "state")
        memory, found = KVCache(context), {}

        def finish(route: str) -> None:
            rest = tokens[len(memory.tokens) :]
            found[route] = memory.process(rest, [len(rest) - 1])[0].copy()

        finish("in one pass")
        memory.clear()
        for at in range(0, TOKENS - SHORT_PASS, SHORT_PASS):
            memory.process(tokens[at : at + SHORT_PASS])
        finish("in short passes")
        memory.clear()
        memory.process(start)
        memory.checkpoint()
        saved = context.save(state)
        for token in tail[:-1]:
            memory.process([token], [0])
        finish("a token at a time")
        memory.process(start)
        memory.rewind(start)
        if memory.tokens != start:
            raise SystemExit(f"The state of {path.stem} could not go back to its checkpoint.")
        finish("after going back")
        if not (saved and memory.load(state, list(start), {})):
            raise SystemExit(f"The state of {path.stem} could not be saved and loaded.")
        finish("from a saved state")
    return found


if __name__ == "__main__":
    faults = list({"doctor": doctor, "ask": ask, "logits": logits}[sys.argv[1]](*map(Path, sys.argv[2:])))
    sys.exit("\n".join(faults) or None)
