"""Uses Lathe installed outside the checkout, from a wheel and a git URL: ``python packaging/check_source.py``.

It needs Linux with xdotool and Xvfb, and leaves screenshots in ``build``. The git URL has only what is committed.
Nothing is reused, so each of the two compiles llama.cpp.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from uv import find_uv_bin

from contents import ROOT
from journey import Installation, display, passed, travel

sys.path.append(str(ROOT))

from tests.support.cache import model_file


def uv(*arguments: str | Path, folder: Path) -> None:
    subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True, cwd=folder)


def wheel(folder: Path) -> str:
    uv("build", ROOT, "--out-dir", folder, folder=folder)  # by way of the source archive, so that is checked too
    return str(next(folder.glob("*.whl")))


def git(folder: Path) -> str:
    return f"git+{ROOT.as_uri()}"


def install(source: str, folder: Path) -> Installation:
    uv("venv", "--python", sys.executable, "environment", folder=folder)
    uv("pip", "install", "--no-cache", "--python", "environment", source, folder=folder)
    (folder / "work").mkdir()
    path = f"{folder / 'environment' / 'bin'}:{os.defpath}"
    return Installation(["env", f"--chdir={folder / 'work'}", f"PATH={path}", f"LATHE_HOME={folder / 'home'}"])


if __name__ == "__main__":
    (ROOT / "build").mkdir(exist_ok=True)
    with display():
        for source in (wheel, git):
            with tempfile.TemporaryDirectory() as scratch:
                installed = install(source(Path(scratch)), Path(scratch))
                where = installed.run("python", "-c", "import lathe; print(lathe.__file__)")
                passed(f"installed from {source.__name__}", where.startswith(scratch))
                travel(installed, model_file(), ROOT / "build" / f"{source.__name__}.png")
