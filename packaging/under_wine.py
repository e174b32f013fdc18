"""Runs Lathe's Windows code on Linux, under Wine: ``python packaging/under_wine.py COMMAND``.

  test [OPTION...]       all the tests on Windows Python, or those that pytest's options choose
  installer              builds the setup program, then installs, uses, upgrades and removes it
  run PROGRAM [ARG...]   any Windows program, such as lathe or python

The first run builds the rig, as root, with debootstrap, bubblewrap and micromamba.
"""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from contents import ROOT
from make import VERSION, makensis_arguments

sys.path.append(str(ROOT))

from tests.support.cache import llama_source, model_file
from wine import llama_wheel
from wine.debian import inside
from wine.prefix import PYTHON, on_screen, prefix

OUTPUT = ROOT / "build" / "wine"
"""What Wine sees as ``build`` and ``dist``, which hold Linux's files."""


def test(options: Sequence[str], platform: str = "offscreen") -> int:
    # Wine hands a QT_ variable on only under this prefix. Its COM raises errors that faulthandler takes for crashes.
    variables = [f"WINEQT_QPA_PLATFORM={platform}", r"WINEQT_QPA_FONTDIR=Z:\usr\share\fonts\truetype\dejavu"]
    pytest = [PYTHON, "-m", "pytest", "-p", "no:faulthandler", "-o", r"cache_dir=C:\pytest", "--color=no"]
    return on_screen(prefix(), ["env", *variables, "wine", *pytest, *options])


def test_all() -> int:
    return max(
        test(["--numprocesses", "auto", "-m", "not model and not peer"]),
        test(["tests/ui/test_desktop.py"], platform="windows"),  # alone, since real windows share the keyboard
        test(["-m", "model"]),
    )


def installer() -> int:
    model_file()  # converted here, where it is quicker
    (OUTPUT / "dist").mkdir(parents=True, exist_ok=True)
    (ROOT / "dist").mkdir(exist_ok=True)
    shutil.copytree(llama_wheel.libraries(), OUTPUT / "build" / "llama" / "cpu", dirs_exist_ok=True)
    shutil.copy(llama_source() / "LICENSE", OUTPUT / "build" / "llama")
    folders = [part for name in ("dist", "build") for part in ("--bind", OUTPUT / name, ROOT / name)]
    system = [prefix() / "drive_c" / name for name in ("Program Files", "Program Files (x86)", "ProgramData")]
    no_administrator = [part for path in system for part in ("--ro-bind", path, path)]
    setup = Path("dist", f"lathe-{VERSION}-windows-amd64-setup.exe")
    return (
        on_screen(prefix(), ["wine", PYTHON, "-m", "PyInstaller", "--noconfirm", "installer.spec"], folders)
        or inside(["makensis", *makensis_arguments(ROOT / setup, compressor="zlib")], mounts=folders)
        or on_screen(prefix(), ["wine", PYTHON, "packaging/check_installer.py", setup], folders + no_administrator)
    )


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["test", *options]:
            sys.exit(test(options) if options else test_all())
        case ["installer"]:
            sys.exit(installer())
        case ["run", program, *arguments]:
            sys.exit(on_screen(prefix(), ["wine", program, *arguments]))
        case _:
            sys.exit(__doc__)
