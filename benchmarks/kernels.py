"""Plain prefill and decode, beside a native llama-bench on the same file and threads.

    python -m benchmarks.kernels [--model granite|smollm3|PATH] [--rounds 5]

Lathe's figures are those of its ``step`` events, so they include the template, the tokeniser, sampling and
streaming, none of which llama-bench does. Drafting and the disk cache are off.
"""

import argparse
import asyncio
import json
import statistics
import subprocess
from pathlib import Path

from benchmarks.peers import llama_program
from benchmarks.runners import Lathe, Reply, add_model_options, spread
from benchmarks.workloads import prose
from lathe.core.messages import Message
from lathe.core.model import Options, Request


def llama_bench(model: Path, threads: int, *options: object) -> float:
    command = [llama_program("llama-bench"), "-m", model, "-t", threads, "-r", 1, "-o", "json", *options]
    output = subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout
    return json.loads(output)[0]["avg_ts"]


async def measure(arguments: argparse.Namespace) -> None:
    model, threads = arguments.model, arguments.threads
    rates: dict[str, list[tuple[float, float]]] = {"prefill": [], "decode": []}
    async with Lathe(model, threads, speculate=False, disk_cache_mb=0) as lathe:

        async def ask(text: str, max_tokens: int) -> Reply:
            options = Options(max_tokens=max_tokens, seed=1, thinking=False)
            return await lathe.reply(Request((Message.of("user", text),), options=options))

        await ask("Hello", 2)
        for index in range(arguments.rounds):
            ours = await ask(f"{index}. {prose(index, arguments.prompt * 3 // 4)}", 1)
            depth = ours.prompt_tokens - ours.processed
            theirs = llama_bench(model, threads, "-p", ours.processed, "-n", 0, "-d", depth)
            rates["prefill"].append((ours.processed / ours.prefill_seconds, theirs))

            ours = await ask("Write a long story about a lighthouse keeper.", arguments.output + 1)
            theirs = llama_bench(model, threads, "-p", 0, "-n", ours.passes, "-d", ours.prompt_tokens)
            rates["decode"].append((ours.passes / ours.decode_seconds, theirs))

    print(f"{model.name}, {threads} threads, {arguments.rounds} rounds. Tokens a second: median (least to most).\n")
    print("| | Lathe | llama-bench | Median ratio |\n|---|---|---|---|")
    for name, pairs in rates.items():
        ours, theirs = zip(*pairs, strict=True)
        print(f"| {name} | {spread(ours)} | {spread(theirs)} | {statistics.median(a / b for a, b in pairs):.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_model_options(parser)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--prompt", type=int, default=512, help="about how many tokens to read")
    parser.add_argument("--output", type=int, default=128, help="how many tokens to write")
    asyncio.run(measure(parser.parse_args()))
