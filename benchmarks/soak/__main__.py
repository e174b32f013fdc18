import json
import os
import tempfile
import time
from importlib import import_module
from pathlib import Path

import click

PARTS = ("turns", "engine", "kills", "disk", "sharing", "scale")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--share", default=1.0, help="Run this share of the full count, for a quick look.")
def main(parts: tuple[str, ...], share: float) -> None:
    """Run the soak, or some parts of it. Needs Linux and bubblewrap."""
    os.environ |= {"QT_QPA_PLATFORM": "offscreen", "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["LATHE_HOME"] = str(Path(scratch, "home"))
            started = time.monotonic()
            figures = import_module(f"benchmarks.soak.{part}").run(Path(scratch), share)
            print(part, json.dumps(figures | {"seconds": round(time.monotonic() - started)}), flush=True)


if __name__ == "__main__":
    main()
