"""Uses Lathe installed outside the checkout, from a wheel and a git URL: ``python packaging/check_source.py``.

It needs Linux with xdotool and Xvfb, and leaves screenshots in ``build``. The git URL has only what is committed.
"""

import os
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZipFile

from uv import find_uv_bin

from contents import ROOT
from journey import Installation, display, passed, travel

sys.path.append(str(ROOT))

from tests.support.cache import model_file


def uv(*arguments: str | Path, folder: Path) -> None:
    subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True, cwd=folder)


def built_llama(folder: Path) -> Path:
    """This environment's llama-cpp-python as a wheel again, which saves compiling it twice more."""
    package = distribution("llama-cpp-python")
    path = folder / f"llama_cpp_python-{package.version}-py3-none-any.whl"
    with ZipFile(path, "w") as archive:
        for file in package.files or ():
            archive.write(file.locate(), file)
    return path


def wheel(folder: Path) -> str:
    uv("build", ROOT, "--out-dir", folder, folder=folder)  # by way of the source archive, so that is checked too
    return str(next(folder.glob("*.whl")))


def git(folder: Path) -> str:
    return f"git+{ROOT.as_uri()}"


def install(source: str, folder: Path) -> Installation:
    uv("venv", "--python", sys.executable, "environment", folder=folder)
    uv("pip", "install", "--python", "environment", built_llama(folder), source, folder=folder)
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
