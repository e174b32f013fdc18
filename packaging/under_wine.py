"""Runs Lathe's Windows code on Linux, under Wine: ``python packaging/under_wine.py COMMAND``.

  test [OPTION...]       the tests, on Windows Python, with pytest's options
  installer              builds the setup program, then installs, uses, upgrades and removes it
  run PROGRAM [ARG...]   any Windows program, such as lathe or python

The first run builds the rig, as root, with debootstrap, bubblewrap and micromamba.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from wine.prefix import PYTHON, on_screen, prefix


def wine(*command: str) -> int:
    return on_screen(prefix(), ["wine", *command])


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["test", *options]:
            sys.exit(wine(PYTHON, "-m", "pytest", "-o", r"cache_dir=C:\pytest", "--color=no", *options))
        case ["run", program, *arguments]:
            sys.exit(wine(program, *arguments))
        case _:
            sys.exit(__doc__)
