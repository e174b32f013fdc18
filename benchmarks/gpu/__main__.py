"""The model tests and the benchmarks on a CUDA or Vulkan GPU, offline and in short pieces.

    python -m benchmarks.gpu prepare       # the only piece that needs a network
    python -m benchmarks.gpu [build] [check] [speed] [tests] [jobs] [--backend vulkan] [--seconds 300]
    python -m benchmarks.gpu --software    # with no GPU: build and check, on Mesa's software Vulkan device

prepare  puts llama.cpp's source and the model in the test cache (LATHE_TEST_CACHE), to copy to the GPU's machine
build    compiles llama.cpp and llama-server for this machine's GPU; CMAKE_ARGS adds to the settings
check    sees that lathe doctor lists the GPU, lathe ask calls a tool there, and its logits are the CPU's
speed    runs benchmarks.speed against that llama-server, which uses the same libraries as Lathe
tests    runs the engine's tests with offloading, and the others that use granite and need no Qt
jobs     runs the development set of benchmarks.jobs

With none named, all but the first are run. A step that has passed is not repeated, so run the same command until its
status is no longer 75, which says that the time ran out. After changing Lathe, add --again once. The machine needs
Linux, CMake and the back end's toolkit (docs/install.md), unless the "bin" folder is copied from an earlier build.
"""

import argparse
import shutil
import sys
from pathlib import Path

from benchmarks.gpu import pieces
from benchmarks.gpu.steps import Outcome, Steps

OUT_OF_TIME = 75
PIECES = {piece.__name__: piece for piece in (pieces.build, pieces.check, pieces.speed, pieces.tests, pieces.jobs)}
ON_SOFTWARE = ("build", "check")
"""A software device takes minutes over one reply of a trained model."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pieces", nargs="*", metavar="piece")
    device = parser.add_mutually_exclusive_group()
    device.add_argument("--backend", choices=pieces.BACKENDS, default="cuda")
    device.add_argument("--software", action="store_true", help="Vulkan on Mesa's llvmpipe, with tiny models only")
    parser.add_argument("--folder", type=Path, default=pieces.ROOT / "build" / "gpu", help="for the builds and logs")
    parser.add_argument("--model", type=Path, help="a GGUF for check, speed and jobs, in place of granite")
    parser.add_argument("--seconds", type=float, help="stop after this long, and go on from there the next time")
    parser.add_argument("--rounds", type=int, default=3, help="of each workload")
    parser.add_argument("--parallel", type=int, default=4, help="checks, test files or jobs to run at once")
    parser.add_argument("--again", action="store_true", help="forget these pieces' results")
    given = parser.parse_args()
    possible = ON_SOFTWARE if given.software else tuple(PIECES)
    names = given.pieces or possible
    if unknown := set(names) - {"prepare", *possible}:
        parser.error(f"cannot run {', '.join(sorted(unknown))}. Choose from prepare, {', '.join(possible)}.")
    if min(given.rounds, given.parallel) < 1:
        parser.error("--rounds and --parallel must be at least 1.")
    if given.model and not given.model.is_file():
        parser.error(f"there is no file at {given.model}.")
    if "prepare" in names:
        pieces.prepare()
    plan = pieces.Plan(
        given.folder.resolve(),
        "vulkan" if given.software else given.backend,
        given.software,
        given.model and given.model.resolve(),
        given.rounds,
    )
    steps = Steps(pieces.ROOT, plan.logs, given.seconds, given.parallel)
    chosen = [name for name in PIECES if name in names]
    if given.again:
        for name in chosen:
            shutil.rmtree(plan.logs / name, ignore_errors=True)
    for name in chosen:
        PIECES[name](plan, steps)
        if name == "build" and steps.outcomes - {Outcome.PASSED}:
            break
    if Outcome.UNFINISHED in steps.outcomes:
        print("The time ran out. Run this again to go on.")
        return OUT_OF_TIME
    return int(Outcome.FAILED in steps.outcomes)


if __name__ == "__main__":
    sys.exit(main())
