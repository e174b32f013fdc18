# PyInstaller's recipe for the frozen folder, dist/lathe. packaging/make.py builds what it needs, then runs it.
import shutil
import sys
import sysconfig
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

sys.path.append(str(Path(SPECPATH, "packaging")))

import contents
import licences
from build_llama import OLDEST_MACOS
from icons import icon

BUILD = contents.ROOT / "build"
LINUX, MACOS, WINDOWS = (sys.platform == name for name in ("linux", "darwin", "win32"))

if not (contents.LLAMA / "cpu").is_dir():
    sys.exit("First build llama.cpp: python packaging/build_llama.py")


def program(name):
    return shutil.which(name, path=sysconfig.get_path("scripts"))


analysis = Analysis(
    ["packaging/entry.py"],
    pathex=[str(folder) for folder in contents.SOURCES.values()],
    hiddenimports=[
        *contents.own_modules(),
        *contents.standard_library(),
        *contents.package_modules(),
    ],
    excludes=contents.excluded_modules(),
    hookspath=["packaging/hooks"],
    binaries=[
        (program("rg"), "."),
        (program("uv"), "bin"),  # where its Python package looks
        *((str(path), f"llama/{path.parent.name}") for path in contents.LLAMA.glob("*/*")),  # for what they link to
    ],
    datas=[
        *contents.own_data(),
        *contents.package_data(),
        *(data for package in contents.distributions() for data in copy_metadata(package.name)),
    ],
)
files = [entry for entry in (*analysis.binaries, *analysis.datas) if contents.is_wanted(*entry)]
licences.gather(BUILD / "licences", [Path(path) for _, path, kind in files if contents.is_system_library(path, kind)])

# This start-up hook loads Qt into every command and child process, and hands its plugin path on to other programs.
scripts = [script for script in analysis.scripts if not (LINUX and script[0] == "pyi_rth_pyside6")]
modules = PYZ(analysis.pure)


def executable(name, console):
    return EXE(
        modules,
        scripts,
        [("X utf8", None, "OPTION")],
        name=name,
        console=console,
        icon=str(icon(".ico", 256)) if WINDOWS else None,
        exclude_binaries=True,
        upx=False,
    )


# On Windows a program either always has a console or never has one, so the window is a second program.
programs = [executable("lathe", console=not MACOS), *([executable("lathe-window", console=False)] if WINDOWS else [])]
copied = [Tree(str(BUILD / name), prefix=name) for name in ("llama", "licences")]
folder = COLLECT(*programs, files, *copied, name="lathe", upx=False)

if MACOS:
    BUNDLE(
        folder,
        name="Lathe.app",
        icon=str(icon(".icns", 1024)),
        bundle_identifier="app.lathe.Lathe",
        version=contents.PROJECT["version"],
        info_plist={"LSMinimumSystemVersion": OLDEST_MACOS, "NSPrincipalClass": "NSApplication"},
    )
