"""The Wine prefix: a Windows user with Python, Node.js and this checkout installed in a virtual environment."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from tests.support.cache import CACHE, cached, llama_source
from wine import llama_wheel, stand_ins
from wine.debian import CHECKOUT, inside, root

USER = "Zoë Müller"
"""So that the home folder, and every temporary one, has a space and letters outside ASCII."""
PROGRAMS = ("python=3.11", "pip", "nodejs=22")
PYTHON = r"C:\venv\Scripts\python.exe"
_PASSED_ON = ("HF_", "PIP_INDEX", "UV_", "LATHE_", "PYTEST_")
_CERTIFICATES = "/etc/ssl/certs/ca-certificates.crt"
_SETTINGS = r"""Windows Registry Editor Version 5.00

[HKEY_CURRENT_USER\Environment]
"Path"="C:\\venv\\Scripts;C:\\Python;C:\\Python\\Library\\bin"

[HKEY_CURRENT_USER\Software\Wine\WineDbg]
"ShowCrashDialog"=dword:00000000

[HKEY_LOCAL_MACHINE\System\CurrentControlSet\Control\FileSystem]
"LongPathsEnabled"=dword:00000001
"""


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def on_screen(prefix: Path, command: Sequence[str | Path], mounts: Sequence[str | Path] = ()) -> int:
    """Runs a Linux command, which may start Wine, on a virtual screen. Wine then saves its registry and ends."""
    variables = {
        **{name: value for name, value in os.environ.items() if name.startswith(_PASSED_ON)},
        **dict.fromkeys(("SSL_CERT_FILE", "PIP_CERT", "NODE_EXTRA_CA_CERTS"), windows_path(Path(_CERTIFICATES))),
        "USER": USER,
        "WINEPREFIX": str(prefix),
        "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
        # Wine would offer to download Mono and Gecko, and its mount manager doubles the time of each stat.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,mountmgr.sys=",
        "QTWEBENGINE_CHROMIUM_FLAGS": "--disable-gpu",
        "LATHE_TEST_CACHE": r"C:\test-cache",
    }
    # Through a pipe, since Wine gives Python no usable stream for some kinds of file.
    script = 'set -o pipefail; "$@" 2>&1 </dev/null | cat; status=$?; wineserver --kill --wait; exit $status'
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x900x24 -noreset"]
    return inside([*screen, "bash", "-c", script, "bash", *command], variables, mounts)


@cache
def prefix() -> Path:
    """Made once. Its packages are installed again when the project's pins change."""
    path = cached("wine-prefix", _make)
    pins = b"".join((CHECKOUT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest, stamp = hashlib.sha256(pins + bytes(CHECKOUT)).hexdigest(), path / "installed"
    if not stamp.exists() or stamp.read_text() != digest:
        _install(path)
        stamp.write_text(digest)
    _share_downloads(path / "drive_c" / "test-cache")
    return path


def _share_downloads(folder: Path) -> None:
    """Models and sources are the same on both systems. Installed packages are not."""
    folder.mkdir(exist_ok=True)
    for shared in (*CACHE.glob("*.gguf"), llama_source().parents[2]):
        if not (folder / shared.name).exists():
            subprocess.run(["cp", "--archive", "--link", shared, folder], check=True)


def _make(path: Path) -> None:
    root()
    (settings := path.with_name("settings.reg")).write_text(_SETTINGS + stand_ins.OVERRIDES, encoding="utf-16")
    _wine(path, "wineboot", "--init")
    python = path / "drive_c" / "Python"
    create = ["micromamba", "create", "--yes", "--quiet", "--platform", "win-64", "--always-copy", "--prefix", python]
    subprocess.run([*create, "--override-channels", "--channel", "conda-forge", *PROGRAMS], check=True)
    for misplaced in python.glob("lib/python*/site-packages"):  # where pure packages go on Linux
        shutil.copytree(misplaced, python / "Lib" / "site-packages", dirs_exist_ok=True)
        shutil.rmtree(python / "lib")
    stand_ins.install(path)
    _wine(path, "reg", "import", windows_path(settings))
    _wine(path, r"C:\Python\python.exe", "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "uv")
    _wine(path, r"C:\Python\Scripts\uv.exe", "venv", "--python", r"C:\Python\python.exe", r"C:\venv")


def _install(path: Path) -> None:
    wanted = [windows_path(llama_wheel.wheel()), "--editable", ".", "--group", "dev", "--group", "installer"]
    install = [r"C:\Python\Scripts\uv.exe", "pip", "install", "--quiet", "--no-cache", "--python", PYTHON]
    _wine(path, *install, "--constraint", "constraints.txt", *wanted, before=("env", f"CXX={llama_wheel.COMPILER}"))


def _wine(path: Path, *command: str, before: Sequence[str] = ()) -> None:
    if status := on_screen(path, [*before, "wine", *command]):
        raise SystemExit(f"{' '.join(command)} failed under Wine, with status {status}.")
