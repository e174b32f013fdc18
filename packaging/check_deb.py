"""Uses the .deb, and then the tarball, as an ordinary user on a bare Debian with no Python.

    sudo python packaging/check_deb.py DEB [TARBALL]

It needs debootstrap, qemu-user-static, xdotool and Xvfb, and leaves screenshots in ``build``.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from contents import ROOT
from journey import Installation, display, passed, travel, wait

sys.path.append(str(ROOT))

from tests.support.cache import SMOLLM2, cached, model_file

# Not chroot, under which the kernel refuses the namespaces that both of Lathe's sandboxes use.
ENTER = """
mount --bind "$0" "$0" && cd "$0" && mount --rbind /dev dev && mount --rbind /sys sys && mount -t proc proc proc &&
pivot_root . mnt && umount --lazy /mnt && exec "$@"
"""
PATH = "PATH=/usr/sbin:/usr/bin"
OLD_PROCESSOR, ITS_LEVEL = "Nehalem", "sse42"  # of 2008, without AVX


def inside(root: Path, *command: str) -> list[str]:
    return ["unshare", "--mount", "sh", "-c", ENTER, str(root), *command]


def install(package: Path, root: Path) -> None:
    """Without what it only recommends, so that what it depends on is shown to be enough."""
    bare = cached("debian-12", lambda path: _run("debootstrap", "--variant=minbase", "bookworm", path))
    _run("cp", "--archive", f"{bare}/.", root)
    shutil.copy(package, root / "lathe.deb")
    script = "apt-get update && apt-get install -y --no-install-recommends /lathe.deb bubblewrap && useradd -m user"
    _run(*inside(root, "env", "-i", PATH, "DEBIAN_FRONTEND=noninteractive", "sh", "-c", script))
    shutil.copy(model_file(), root / "granite.gguf")
    shutil.copy(model_file(SMOLLM2), root / "small.gguf")


def replace_with_tarball(tarball: Path, root: Path) -> None:
    """The system packages that the .deb brought stay, since the tarball needs them too."""
    _run(*inside(root, "env", "-i", PATH, "dpkg", "--remove", "lathe"))
    kept = (root / "home/user/.lathe/lathe.db").exists()
    passed("removing the package leaves the user's data", kept and not (root / "opt/lathe").exists())
    _run(*inside(root, "env", "-i", PATH, "sh", "-c", "rm -r /home/user/.lathe /home/user/work"))
    _run("tar", "--extract", "--file", tarball, "-C", root / "home/user")


def as_user(root: Path, screen: str) -> Installation:
    variables = [
        f"{PATH}:/home/user/lathe",
        "HOME=/home/user",
        "LATHE_HOME=/home/user/.lathe",
        "LANG=C.UTF-8",
        f"DISPLAY={screen}",
    ]
    user = ["setpriv", "--reuid=user", "--regid=user", "--clear-groups"]
    in_folder = ["sh", "-c", 'mkdir -p ~/work && cd ~/work && exec "$@"', "sh"]
    return Installation(inside(root, *user, "env", "-i", *variables, *in_folder))


def check_system(installed: Installation, root: Path) -> None:
    passed("no Python is installed", not list(root.glob("usr/bin/python*")))
    passed("the user is not root", installed.run("id", "-u").strip() != "0")
    # GTK's theme and Vulkan are used only where the system has them.
    script = """find /opt/lathe -type f \\( -name '*.so*' -o -name QtWebEngineProcess \\) ! -name '*gtk3*' \
        ! -name '*vulkan*' ! -path '*.libs/*' -exec env LD_LIBRARY_PATH=/opt/lathe/_internal ldd {} +"""
    missing = {line.split()[0] for line in installed.run("sh", "-c", script).splitlines() if "not found" in line}
    passed(f"every library is found {sorted(missing) or ''}", not missing)
    passed("the sandbox works", "Programs can change only the workspace" in installed.run("lathe", "doctor"))


def check_old_processor(installed: Installation, root: Path) -> None:
    """The emulator stops at any instruction that the processor lacks."""
    shutil.copy(shutil.which("qemu-x86_64-static") or sys.exit("Install qemu-user-static."), root / "qemu")
    # With these the launcher takes itself to have restarted already. A restart would leave the emulator.
    started = [
        "_PYI_PARENT_PROCESS_LEVEL=0",
        "_PYI_ARCHIVE_FILE=/opt/lathe/lathe",
        "LD_LIBRARY_PATH=/opt/lathe/_internal",
    ]
    installed.run("sh", "-c", 'echo "tools.default = []" > "$LATHE_HOME/settings.toml"')  # for a short prompt
    ask = ["/opt/lathe/lathe", "ask", "-m", "/small.gguf", "-o", "max_tokens", "4", "Say hello."]
    command = [*installed.prefix, "env", *started, "/qemu", "-cpu", OLD_PROCESSOR, *ask]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        maps = Path(f"/proc/{process.pid}/maps")
        wait("the model to load", lambda: process.poll() is not None or "small.gguf" in maps.read_text(), pause=0.5)
        chosen = process.poll() is None and f"libggml-cpu-{ITS_LEVEL}.so" in maps.read_text()
        reply = process.communicate()[0].strip()
    passed(f"{OLD_PROCESSOR} runs a model on {ITS_LEVEL}: {reply}", chosen and reply and not process.returncode)


def report_start(installed: Installation) -> None:
    def window() -> float:
        start = time.monotonic()
        with installed.window():
            seconds = time.monotonic() - start
            time.sleep(2)
        return seconds

    def command() -> float:
        start = time.monotonic()
        installed.run("lathe", "--version")
        return time.monotonic() - start

    for measure in (window, command):
        print(f"The {measure.__name__} starts in {statistics.median(measure() for _ in range(5)):.2f} s.")


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3) or os.geteuid() != 0:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch, display() as screen:
        root = Path(scratch)
        install(Path(sys.argv[1]), root)
        installed = as_user(root, screen)
        check_system(installed, root)
        travel(installed, Path("/granite.gguf"), ROOT / "build" / "deb.png")
        report_start(installed)
        check_old_processor(installed, root)
        for tarball in sys.argv[2:]:
            replace_with_tarball(Path(tarball), root)
            travel(installed, Path("/granite.gguf"), ROOT / "build" / "tarball.png")
