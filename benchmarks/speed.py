"""The wait per tool turn: Lathe, llama-server and Ollama on the same file, threads and context.

    python -m benchmarks.speed [--model granite:Q4_K_M] [--rounds 3] [--only calls chain] [--chart docs/speed.svg]

The runners take turns within each round, in rotating order. With ``--results FILE`` a long run can be made in
pieces: each adds its rounds to the file, and the report covers them all. ``NGRAM`` in the environment
replaces the options of the llama-server that drafts.
"""

import argparse
import asyncio
import json
import os
import statistics
from collections import defaultdict
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from benchmarks import workloads
from benchmarks.chart import draw
from benchmarks.runners import (
    Lathe,
    LlamaBench,
    LlamaServer,
    LlamaServerWithSavedSlot,
    Ollama,
    Reply,
    Runner,
    add_model_options,
    spread,
)

NGRAM = os.environ.get("NGRAM", "--spec-type ngram-simple --spec-ngram-simple-size-n 2 --spec-ngram-simple-size-m 4")
RUNNERS: dict[str, Callable[[Path, int], Runner]] = {
    "Lathe": Lathe,
    "llama-server": LlamaServer,
    "llama-server, n-gram": lambda model, threads: LlamaServer(model, threads, NGRAM),
    "Ollama": Ollama,
    "llama-server, saved slot": LlamaServerWithSavedSlot,
    "llama-server, --parallel 4": lambda model, threads: LlamaServer(model, threads, "--parallel 4"),
    "Lathe, one at a time": lambda model, threads: Lathe(model, threads, parallel=1),
    "llama.cpp alone": LlamaBench,
}
USUAL = ("Lathe", "llama-server", "llama-server, n-gram", "Ollama")
RESTARTED = ("Lathe", "llama-server", "Ollama", "llama-server, saved slot")
AT_ONCE = ("Lathe", "llama-server", "llama-server, --parallel 4", "Lathe, one at a time")

Sample = dict[str, float | None]
"""The sums over one round's replies."""
Results = dict[str, dict[str, list[Sample]]]
"""By workload, then runner."""


@dataclass(frozen=True)
class Work:
    title: str
    run: workloads.Workload
    unit: str
    cost: Callable[[Sample], float]
    runners: tuple[str, ...] = USUAL


def _per_output_token(sample: Sample) -> float:
    return 1000 * sample["decode_seconds"] / sample["output_tokens"]


def _wait_per_output_token(sample: Sample) -> float:
    return 1000 * sample["seconds"] / sample["output_tokens"]


def _seconds(sample: Sample) -> float:
    return sample["seconds"]


WORK = {
    "read": Work("Plain prefill", workloads.read, "s", _seconds),
    "chat": Work("Plain decode, at the start of a chat", workloads.chat, "ms a token", _per_output_token),
    "later": Work("Plain decode, 1,000 tokens into a chat", workloads.later_in_chat, "ms a token", _per_output_token),
    "calls": Work("Decoding short calls", workloads.calls, "ms a token", _per_output_token),
    "chain": Work("Five-step chain, end to end", workloads.chain, "s", _seconds),
    "edit": Work("Decoding an edit that quotes a file", workloads.edit, "ms a token", _per_output_token),
    "tools": Work(
        "First token with 20 tools, after a restart", workloads.tools_after_restart, "s", _seconds, RESTARTED
    ),
    "resume": Work("Back to a long chat, after a restart", workloads.chat_after_restart, "s", _seconds, RESTARTED),
    "four-chats": Work(
        "Four plain requests at once", workloads.four_chats, "ms a token", _wait_per_output_token, AT_ONCE
    ),
    "four-calls": Work("Four calls at once", workloads.four_calls, "ms a token", _wait_per_output_token, AT_ONCE),
    "ask": Work("One token from a new process", workloads.from_cold, "s", _seconds, ("Lathe", "llama.cpp alone")),
}


def total(replies: list[Reply]) -> Sample:
    fields = ("processed", "output_tokens", "passes", "prefill_seconds", "decode_seconds", "seconds")
    values = {field: [getattr(reply, field) for reply in replies] for field in fields}
    return {field: None if None in each else sum(each) for field, each in values.items()}


async def measure(arguments: argparse.Namespace, results: Results) -> None:
    async with AsyncExitStack() as running:
        runners = {}
        for name in arguments.runners:
            runners[name] = await running.enter_async_context(RUNNERS[name](arguments.model, arguments.threads))
            if not isinstance(runners[name], LlamaBench):
                await workloads.warm(runners[name], ())
        for key in arguments.only:
            samples = results.setdefault(key, {})
            for _ in range(arguments.rounds):
                index = len(samples.get("Lathe", ()))
                names = [name for name in WORK[key].runners if name in runners]
                for name in names[index % len(names) :] + names[: index % len(names)]:
                    samples.setdefault(name, []).append(total(await WORK[key].run(runners[name], index)))
                if arguments.results:
                    arguments.results.write_text(json.dumps(results))


def speeds(results: Results) -> dict[str, dict[str, float]]:
    """How many times as fast Lathe is as each peer: the median over rounds."""
    ratios: dict[str, dict[str, float]] = defaultdict(dict)
    for key, work in WORK.items():
        for name, samples in results.get(key, {}).items():
            pairs = zip(samples, results[key]["Lathe"], strict=False)
            ratios[key][name] = statistics.median(work.cost(theirs) / work.cost(ours) for theirs, ours in pairs)
    return ratios


def report(results: Results) -> None:
    print("| Work | Runner | Median (least to most) | Tokens read | Tokens written | Passes | Lathe's speed |")
    print("|---|---|---|---|---|---|---|")
    for key, ratios in speeds(results).items():
        work = WORK[key]
        for name in (name for name in RUNNERS if name in ratios):
            samples = results[key][name]
            counts = [[sample[field] for sample in samples] for field in ("processed", "output_tokens", "passes")]
            cells = [
                f"{work.title} ({work.unit})" if name == "Lathe" else "",
                name,
                spread([work.cost(sample) for sample in samples]),
                *("not given" if None in values else f"{statistics.median(values):.0f}" for values in counts),
                "" if name == "Lathe" else f"{ratios[name]:.2f}×",
            ]
            print(f"| {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_model_options(parser)
    parser.add_argument("--rounds", type=int, default=3, help="0 reports on --results without running")
    parser.add_argument("--only", nargs="+", choices=WORK, default=list(WORK))
    parser.add_argument("--without", nargs="+", choices=list(RUNNERS)[1:], default=[])
    parser.add_argument("--results", type=Path)
    parser.add_argument("--chart", type=Path, help="an SVG file to draw")
    arguments = parser.parse_args()
    needed = {name for key in arguments.only for name in WORK[key].runners} - set(arguments.without)
    arguments.runners = [name for name in RUNNERS if name in needed]
    results = json.loads(arguments.results.read_text()) if arguments.results and arguments.results.exists() else {}
    if arguments.rounds:
        asyncio.run(measure(arguments, results))
    print(f"{arguments.model.name}, {arguments.threads} threads\n")
    report(results)
    if arguments.chart:
        rows = {WORK[key].title: ratios for key, ratios in speeds(results).items()}
        arguments.chart.write_text(draw(rows, list(RUNNERS), arguments.model.stem), encoding="utf-8")


if __name__ == "__main__":
    main()
