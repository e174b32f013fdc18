"""How often Lathe and llama-server make the right calls on the same GGUF: ``python -m benchmarks.accuracy``.

``--against`` compares Lathe with itself instead, with its drafting off.
"""

import argparse
import asyncio
import json
import math
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import httpx

from benchmarks import bfcl
from benchmarks.peers import llama_server
from benchmarks.runners import Lathe, add_model_options, openai_body
from lathe.core.messages import Call
from lathe.core.model import Options, Request

MAX_TOKENS = 512
PEER_SLOTS = 4
LATHE, PEER = "Lathe", "llama-server"
SETTINGS = {LATHE: {}, "undrafted": {"speculate": False}}


class Record:
    """Each runner's calls for each case. Kept in a file as they come, so that a run can be stopped and resumed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        rows = map(json.loads, path.read_text(encoding="utf-8").splitlines()) if path.exists() else ()
        self.calls = {(row["runner"], row["case"]): [Call(**call) for call in row["calls"]] for row in rows}

    def add(self, runner: str, case: bfcl.Case, calls: list[Call]) -> None:
        self.calls[runner, case.id] = calls
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"runner": runner, "case": case.id, "calls": list(map(asdict, calls))}) + "\n")

    def lacking(self, runner: str, cases: Sequence[bfcl.Case]) -> list[bfcl.Case]:
        return [case for case in cases if (runner, case.id) not in self.calls]


def request_for(case: bfcl.Case) -> Request:
    options = Options(temperature=0, max_tokens=MAX_TOKENS, thinking=False)
    return Request(case.messages, case.tools, options=options, chat_id=case.id)


async def run_lathe(name: str, lathe: Lathe, cases: list[bfcl.Case], record: Record, go_on: Callable[[], bool]) -> None:
    async with lathe:
        for case in filter(lambda _: go_on(), cases):
            record.add(name, case, list((await lathe.reply(request_for(case))).message.calls))


def run_peer(model: Path, threads: int, cases: list[bfcl.Case], record: Record, go_on: Callable[[], bool]) -> None:
    def ask(case: bfcl.Case) -> list[Call] | None:
        if not go_on():
            return None
        body = openai_body(request_for(case)) | {"parallel_tool_calls": True}
        response = httpx.post(f"{server.url}/v1/chat/completions", json=body, timeout=None, trust_env=False)
        message = response.raise_for_status().json()["choices"][0]["message"]
        return [peer_call(call["function"]) for call in message.get("tool_calls", ())]

    options = ["--parallel", str(PEER_SLOTS), "--cache-ram", "0"]
    with llama_server(model, threads=threads, options=options) as server, ThreadPoolExecutor(PEER_SLOTS) as pool:
        for case, calls in zip(cases, pool.map(ask, cases), strict=True):
            if calls is not None:
                record.add(PEER, case, calls)


def peer_call(function: dict[str, str]) -> Call:
    try:
        return Call("", function["name"], json.loads(function["arguments"]))
    except json.JSONDecodeError:
        return Call("", function["name"], {}, "cut off")


def wilson(right: int, total: int) -> str:
    """A share with its 95% interval."""
    z = 1.96
    middle = (right + z**2 / 2) / (total + z**2)
    half = z * math.sqrt(right * (total - right) / total + z**2 / 4) / (total + z**2)
    return f"{right / total:.1%} ({middle - half:.0%} to {middle + half:.0%})"


def report(cases: Sequence[bfcl.Case], record: Record, rival: str = PEER) -> None:
    runners = (LATHE, rival)
    misses = {runner: [bfcl.miss(case, record.calls[runner, case.id]) for case in cases] for runner in runners}

    def row(title: str, cell: Callable[[str], object]) -> None:
        print(f"| {title} | {' | '.join(str(cell(runner)) for runner in runners)} |")

    def right(runner: str, category: str) -> str:
        found = [miss for case, miss in zip(cases, misses[runner], strict=True) if case.category == category]
        return f"{found.count(None)} of {len(found)}"

    def invalid(runner: str) -> int:
        calls = [(case, call) for case in cases for call in record.calls[runner, case.id] if not call.problem]
        return sum(not bfcl.is_valid(case, call) for case, call in calls)

    row("", str)
    row("---", lambda _: "---")
    for category in bfcl.CATEGORIES:
        row(category, lambda runner, category=category: right(runner, category))
    row("all", lambda runner: wilson(misses[runner].count(None), len(cases)))
    row("finished calls that break their schema", invalid)
    for kind in Counter(filter(None, misses[rival] + misses[LATHE])):
        row(f"missed: {kind}", lambda runner, kind=kind: misses[runner].count(kind))
    gains = [(ours is None) - (theirs is None) for ours, theirs in zip(misses[LATHE], misses[rival], strict=True)]
    mean, half = 100 * statistics.mean(gains), 196 * statistics.stdev(gains) / math.sqrt(len(gains))
    print(f"\nDifference: {mean:+.1f} points ({mean - half:+.1f} to {mean + half:+.1f}, paired, 95%).")
    print(f"Only Lathe was right in {gains.count(1)} cases, and only {rival} in {gains.count(-1)}.")


def add_case_options(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("--half", choices=["develop", "report"], default="report")
    parser.add_argument("--minutes", type=float, default=math.inf, help="stop after this long, to go on later")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_case_options(parser)
    parser.add_argument("--each", type=int, default=30, help="cases from each of the five categories")
    parser.add_argument("--skip", type=int, default=0, help="leave out the first so many of those")
    parser.add_argument("--against", choices=[PEER, *list(SETTINGS)[1:]], default=PEER)
    parser.add_argument("--record", type=Path, help="keep answers in this file, and skip the cases that it has")
    arguments = parser.parse_args()
    deadline = time.monotonic() + 60 * arguments.minutes
    cases = bfcl.sample(arguments.half, arguments.each)[arguments.skip * len(bfcl.CATEGORIES) :]
    model, threads, names = arguments.model, arguments.threads, (arguments.against, LATHE)
    cache = {"disk_cache_mb": 0} if PEER in names else {}  # one Lathe reads each prompt for both
    lathes = {name: Lathe(model, threads, **cache, **SETTINGS[name]) for name in names if name != PEER}

    def go_on() -> bool:
        return time.monotonic() < deadline

    with tempfile.TemporaryDirectory() as scratch:
        record = Record(arguments.record or Path(scratch, "answers.jsonl"))
        for name in (name for name in names if record.lacking(name, cases)):
            if name == PEER:
                run_peer(model, threads, record.lacking(name, cases), record, go_on)
            else:
                asyncio.run(run_lathe(name, lathes[name], record.lacking(name, cases), record, go_on))
        if left := sum(len(record.lacking(name, cases)) for name in names):
            raise SystemExit(f"{left} answers are still to come. Run the same command again.")
        report(cases, record, arguments.against)


if __name__ == "__main__":
    main()
