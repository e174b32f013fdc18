"""Everyday jobs, done by Lathe or by the peer. ``report FILE...`` sums up the files that ``--out`` wrote."""

import argparse
import asyncio
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.jobs import SETS, load
from benchmarks.jobs.job import KINDS, Job
from benchmarks.jobs.report import failures, report
from benchmarks.jobs.run import RUNNERS, read_rows, run, sample
from benchmarks.jobs.runners import Conditions
from benchmarks.runners import add_model_options


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.jobs", description=__doc__)
    parser.add_argument("--kind", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--only", nargs="+", metavar="ID")
    parser.add_argument("--failures", action="store_true", help="print the transcripts of failed jobs")
    if argv[:1] == ["report"]:
        parser.add_argument("files", nargs="+", type=_file)
        given = parser.parse_args(argv[1:])
        rows = [row for path in given.files for row in read_rows(path) if _wanted(given, row["id"], row["kind"])]
    else:
        _add_run_options(parser)
        given = parser.parse_args(argv)
        conditions = Conditions(
            given.model.resolve(),
            given.threads,
            given.max_tokens,
            dict(given.option),
            given.settings,
            given.llama_server,
        )
        out = given.out and given.out.resolve()
        rows = asyncio.run(run(_chosen(parser, given), given.runner, conditions, given.job_seconds, out))
    if given.failures:
        print(failures(rows))
    print(f"\n{report(rows)}")


def _add_run_options(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    parser.add_argument("--set", choices=SETS, default=SETS[0])
    parser.add_argument("--sample", type=int, metavar="N", help="always the same N jobs, with each kind's share")
    parser.add_argument("--skip", type=int, default=0, metavar="N", help="leave out the sample of N, for a fresh one")
    parser.add_argument("--shard", type=_shard, default="1/1", metavar="I/N", help="the Ith of N parts, from 1")
    parser.add_argument("--runner", choices=RUNNERS, default="lathe")
    parser.add_argument("--out", type=Path, metavar="FILE.jsonl", help="jobs that it already holds are not run again")
    parser.add_argument("--max-tokens", type=int, default=600, help="for one reply")
    parser.add_argument("--job-seconds", type=float, default=300)
    parser.add_argument(
        "-o",
        "--option",
        nargs=2,
        action="append",
        default=[],
        metavar=("KEY", "VALUE"),
        help="as for lathe ask; the peer takes only context_size",
    )
    parser.add_argument("--settings", type=_file, help="Lathe's settings.toml; the peer takes its step limit")
    parser.add_argument(
        "--llama-server", type=_file, default=os.environ.get("LLAMA_SERVER"), help="one that is built ($LLAMA_SERVER)"
    )


def _chosen(parser: argparse.ArgumentParser, given: argparse.Namespace) -> list[Job]:
    jobs = load(given.set)
    if unknown := set(given.only or ()) - {job.id for job in jobs}:
        parser.error(f"{given.set} has no job {', '.join(sorted(unknown))}")
    jobs = [job for job in jobs if _wanted(given, job.id, job.kind)]
    spent = sample(jobs, given.skip)
    jobs = [job for job in jobs if job not in spent]
    part, parts = given.shard
    return (jobs if given.sample is None else sample(jobs, given.sample))[part - 1 :: parts]


def _wanted(given: argparse.Namespace, job: str, kind: str) -> bool:
    return kind in given.kind and (not given.only or job in given.only)


def _file(name: str) -> Path:
    if not Path(name).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {name}")
    return Path(name).resolve()


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError("give it as I/N, with I from 1 to N")
    return int(match[1]), int(match[2])


if __name__ == "__main__":
    main(sys.argv[1:])
