"""A Debian 13 root with Wine 10 and the cross tools, entered with bubblewrap. Debian 12's Wine is too old."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from tests.support.cache import CACHE, cached

CHECKOUT = Path(__file__).resolve().parents[2]
PACKAGES = (
    *("wine", "wine64", "wine32:i386"),  # a setup program is a 32-bit one
    *("xvfb", "xauth", "xdotool", "fonts-dejavu-core", "libfreetype6", "libfontconfig1", "libgnutls30t64"),
    *("g++-mingw-w64-x86-64-posix", "cmake", "ninja-build", "nsis"),
)
_SHARED = ("/etc/resolv.conf", "/etc/ssl/certs/ca-certificates.crt")
"""So that downloads work as they do outside."""
_PATH = "/usr/sbin:/usr/bin"


@cache
def root() -> Path:
    def make(path: Path) -> None:
        if os.geteuid() != 0:
            sys.exit("The first run makes a Debian root with debootstrap, which only root may do.")
        subprocess.run(["debootstrap", "--variant=minbase", "trixie", path], check=True, stdout=subprocess.DEVNULL)
        install = 'apt-get -qq update && apt-get -qqy --no-install-recommends install "$@" && apt-get clean'
        enter = ["bwrap", "--bind", path, "/", "--dev", "/dev", "--proc", "/proc", "--unshare-pid"]
        variables = {"PATH": _PATH, "DEBIAN_FRONTEND": "noninteractive"}
        command = [*enter, "sh", "-c", f"dpkg --add-architecture i386 && {install}", "sh", *PACKAGES]
        subprocess.run(command, check=True, env=variables, stdout=subprocess.DEVNULL)

    for program in ("debootstrap", "bwrap", "micromamba"):
        if not shutil.which(program):
            sys.exit(f"The Wine rig needs {program}.")
    return cached("wine-debian-13", make)


def inside(command: Sequence[str | Path], variables: Mapping[str, str] = {}, mounts: Sequence[str | Path] = ()) -> int:
    """Runs as an ordinary user, who sees the checkout and the cache. All that it starts ends with it."""
    shared = (CHECKOUT, CACHE, CHECKOUT.with_name("shared"))
    view = [
        *("--bind", root(), "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--ro-bind", "/sys", "/sys"),
        *(part for path in shared for part in ("--bind-try", path, path)),
        *(part for path in _SHARED for part in ("--ro-bind-try", path, path)),
    ]
    user = ["--unshare-user", "--uid", "1000", "--gid", "1000", "--unshare-pid", "--die-with-parent"]
    environment = {"PATH": _PATH, "HOME": "/tmp", "LANG": "C.UTF-8", **variables}
    return subprocess.run(["bwrap", *view, *mounts, *user, "--chdir", CHECKOUT, *command], env=environment).returncode


def check_inside(command: Sequence[str | Path]) -> None:
    if status := inside(command):
        sys.exit(f"{' '.join(map(str, command))} failed with status {status}.")
