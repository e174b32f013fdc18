"""What one forward pass of llama.cpp costs, with none of Lathe's own work: the floor under every other figure.

python -m benchmarks.passes [--model granite|smollm3|PATH] [--depths 32 1024 3072]
"""

import argparse
import statistics
import time
from contextlib import closing

from benchmarks.runners import CONTEXT, add_model_options
from lathe.engine.llama.context import LlamaContext, Weights
from lathe.engine.loading.placement import Tuning
from lathe.engine.loading.tuning import SMALL_BATCH

PASSES = {
    "1 token": (1, 1),
    "2": (2, 1),
    "3": (3, 1),
    "4": (4, 1),
    "4, all checked": (4, 4),
    "8": (8, 1),
    "16, all checked": (16, 16),
    "64": (64, 1),
}
"""Tokens, and rows of logits."""


def milliseconds(context: LlamaContext, depth: int, tokens: int, rows: int) -> float:
    started = time.perf_counter()
    context.process(range(tokens), range(tokens - rows, tokens))
    elapsed = time.perf_counter() - started
    if not context.cut(depth):
        raise SystemExit("This model cannot cut its state back, so its passes cannot be repeated at one depth.")
    return 1000 * elapsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_model_options(parser)
    parser.add_argument("--depths", type=int, nargs="+", default=[32, 1024, 3072], help="tokens already in context")
    parser.add_argument("--rounds", type=int, default=9)
    arguments = parser.parse_args()
    threads = arguments.threads
    on, off = (Tuning(threads, threads, SMALL_BATCH, flash_attention=flash) for flash in (True, False))
    print(f"{arguments.model.name}. Median milliseconds, with / without flash attention.\n")
    print(f"| Depth | {' | '.join(PASSES)} |\n{'|---' * (len(PASSES) + 1)}|")
    with (
        closing(Weights(arguments.model, None)) as weights,
        closing(LlamaContext(weights, CONTEXT, on)) as flash,
        closing(LlamaContext(weights, CONTEXT, off)) as plain,
    ):
        contexts, done = (flash, plain), 0
        for depth in sorted(arguments.depths):
            for start in range(done, depth, SMALL_BATCH):
                for context in contexts:
                    context.process(range(min(SMALL_BATCH, depth - start)))
            done, cells = depth, []
            for size in PASSES.values():
                rounds = [[milliseconds(each, depth, *size) for each in contexts] for _ in range(arguments.rounds)]
                cells.append(" / ".join(f"{statistics.median(times):.0f}" for times in zip(*rounds, strict=True)))
            print(f"| {depth:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
