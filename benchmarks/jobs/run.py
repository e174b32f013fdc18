"""Choosing jobs, running them, and keeping one line of JSON for each."""

import asyncio
import difflib
import itertools
import json
import random
import shutil
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.jobs.files import Snapshot, lines, rendered, snapshot, write_folder
from benchmarks.jobs.job import KINDS, Job
from benchmarks.jobs.runners import Attempt, Conditions, Transcript

RUNNERS = {"lathe": "product", "peer": "peer"}
Row = dict[str, Any]


def sample(jobs: Sequence[Job], count: int, seed: int = 0) -> list[Job]:
    """Evenly spaced in an order by kind and language, so that each keeps its share."""
    chance = random.Random(seed)
    ordered = sorted(jobs, key=lambda job: (KINDS.index(job.kind), job.language != "en", chance.random()))
    count = min(count, len(jobs))
    chosen = {ordered[int((place + 0.5) * len(jobs) / count)].id for place in range(count)}
    return [job for job in jobs if job.id in chosen]


def read_rows(path: Path) -> list[Row]:
    """A last line that a killed run left unfinished is not a row."""
    return [json.loads(line) for line in path.read_bytes().split(b"\n")[:-1]]


async def run(jobs: Sequence[Job], runner: str, conditions: Conditions, seconds: float, out: Path | None) -> list[Row]:
    """Jobs that ``out`` already holds for this runner, model and options are not run again."""
    variant = [f"{key}={value}" for key, value in sorted(conditions.options.items())]
    variant += [conditions.settings.name] if conditions.settings else []
    label = {"runner": runner, "model": conditions.model.name, "variant": " ".join(variant)}
    kept = {}
    if out and out.exists():
        kept = {(row["set"], row["id"]): row for row in read_rows(out) if label.items() <= row.items()}
        with out.open("r+b") as file:
            file.truncate(file.read().rfind(b"\n") + 1)
    if waiting := [job for job in jobs if (job.set, job.id) not in kept]:
        async with import_module(f"benchmarks.jobs.runners.{RUNNERS[runner]}").start(conditions) as attempt:
            for job in waiting:
                row = kept[job.set, job.id] = label | await run_job(job, attempt, seconds)
                if out:
                    with out.open("a", encoding="utf-8") as file:
                        file.write(json.dumps(row) + "\n")
                print(f"{job.id} ({job.kind}): {outcome(row)}, {row['seconds']:.1f} s", flush=True)
    return [kept[job.set, job.id] for job in jobs]


async def run_job(job: Job, attempt: Attempt, limit: float) -> Row:
    before, log = rendered(job.sources), Transcript()
    with _scratch() as scratch:
        folder = scratch / job.folder
        write_folder(folder, before)
        started = time.perf_counter()
        try:
            async with asyncio.timeout(limit):
                await attempt(job.turns, folder, log)
        except TimeoutError:
            log.ended = "timeout"
        seconds = time.perf_counter() - started
        after = snapshot(folder)
    about = {"set": job.set, "id": job.id, "kind": job.kind, "language": job.language}
    details = {"seconds": round(seconds, 3), "expected": repr(job.checks), "diff": diff(before, after)}
    return about | asdict(job.judge(log.answer, after)) | details | asdict(log)


@contextmanager
def _scratch() -> Iterator[Path]:
    """An empty folder with a steady path. A random one would spoil prompt caches, and make greedy runs differ."""
    for number in itertools.count(1):
        path = Path(tempfile.gettempdir(), f"desk{number}").resolve()
        with suppress(FileExistsError):  # another run's
            path.mkdir(mode=0o700)
            break
    try:
        yield path
    finally:
        shutil.rmtree(path)


def outcome(row: Row) -> str:
    marks = [mark.replace("_", " ") for mark in ("damaged", "made_up", "stray") if row[mark]]
    return ", ".join(["done" if row["done"] else "FAILED", *marks])


def diff(before: Snapshot, after: Snapshot) -> dict[str, list[str]]:
    """For each file that differs, what became of it, and then its changed lines."""
    found = {path: ["gone"] for path in sorted(before.keys() - after.keys())}
    origins = {data: path for path, data in before.items()}
    for path, data in after.items():
        if path not in before and data in origins:
            found[path] = [f"same as {origins[data]}"]
        elif data != before.get(path):
            changes = difflib.unified_diff(lines(path, before.get(path, b"")), lines(path, data), n=0, lineterm="")
            found[path] = ["changed" if path in before else "new", *(it for it in list(changes)[2:] if it[0] != "@")]
    return found
