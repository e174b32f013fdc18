import json
import os
import random
import tempfile
import time
from importlib import import_module
from pathlib import Path

import click

PARTS = ("turns", "engine", "kills", "undo", "disk", "sharing", "scale")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--share", default=1.0, help="Run this share of the full count, for a quick look.")
@click.option("--seed", default=0, help="Runs with different seeds are pieces of one longer run.")
def main(parts: tuple[str, ...], share: float, seed: int) -> None:
    """Run the soak, or some parts of it. Needs Linux and bubblewrap."""
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["LATHE_HOME"] = str(Path(scratch, "home"))
            random.seed(seed)
            started = time.monotonic()
            figures = import_module(f"benchmarks.soak.{part}").run(Path(scratch), share)
            print(part, json.dumps(figures | {"seconds": round(time.monotonic() - started)}), flush=True)


if __name__ == "__main__":
    main()
