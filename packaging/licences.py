"""Gathering the licences of all that is in the frozen folder."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from importlib.resources import files
from pathlib import Path

from contents import LLAMA, ROOT, distributions

_NOTICE = re.compile(r"(?i)(licen[cs]e|copying|notice|authors)[^/]*(?<!\.py)(?<!\.pyc)$|-info/licenses/|\.cdx\.json$")
_INTRODUCTION = """\
Lathe is under the MIT licence, in LICENSE. It comes with the software below, each under its own terms, which are in
the folder of its name.

Qt and PySide6 are used under the LGPL, version 3, and are unchanged. They are separate libraries, which you may
replace. Their source is at https://download.qt.io/official_releases/, and the notices of the code inside them,
Chromium's included, are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

"""


def gather(folder: Path, system_libraries: Iterable[Path]) -> None:
    """Fails if a package's terms cannot be found."""
    shutil.rmtree(folder, ignore_errors=True)
    packages = [*distributions(), metadata.distribution("pyinstaller")]  # its launcher is in the program
    lines = [_package(package, folder / package.name) for package in packages]
    python = [Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), *Path(sys.base_prefix).glob("LICENSE*.txt")]
    _copy(next(filter(Path.exists, python)), folder / "Python" / "LICENSE.txt")
    _copy(LLAMA / "LICENSE", folder / "llama.cpp" / "LICENSE")
    _copy(ROOT / "LICENSE", folder / "LICENSE")
    lines += [f"Python {sys.version.split()[0]}: PSF-2.0", "llama.cpp: MIT"]
    if (LLAMA / "cuda").is_dir():
        lines.append("CUDA's runtime and cuBLAS: https://docs.nvidia.com/cuda/eula/")
    for name in sorted({name for library in system_libraries for name in _debian_packages(library)}):
        _copy(Path("/usr/share/doc", name, "copyright"), folder / name / "copyright")
        lines.append(name)
    (folder / "README.txt").write_text(_INTRODUCTION + "\n".join(lines) + "\n", encoding="utf-8")


def _package(package: metadata.Distribution, folder: Path) -> str:
    notices = [file for file in package.files or () if _NOTICE.search(file.as_posix()) and ".." not in file.parts]
    for file in notices:
        _copy(Path(file.locate()), folder.joinpath(*Path(file).parts[1:]))
    terms = package.metadata.get("License-Expression") or (package.metadata.get("License") or "").partition("\n")[0]
    if all(file.suffix == ".json" for file in notices):  # it only names its licence, so the standard text stands in
        names = [word.removesuffix("-only") for word in re.findall(r"[\w.-]+", terms)]
        texts = [path for name in names if (path := Path(str(files("spdx") / "data" / f"{name}.txt"))).exists()]
        if not texts:
            sys.exit(f"{package.name} has no licence file, and its terms ({terms!r}) name no standard licence.")
        for text in texts:
            _copy(text, folder / text.name)
    return f"{package.name} {package.version}: {terms[:80]}".removesuffix(": ")


def _debian_packages(library: Path) -> list[str]:
    """None for a library that came with Python."""
    found = subprocess.run(["dpkg-query", "--search", f"/*/{library.resolve().name}"], capture_output=True, text=True)
    return [line.partition(":")[0] for line in found.stdout.splitlines()]


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
