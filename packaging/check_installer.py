"""Installs a tarball, setup program or disk image, and uses it: ``python packaging/check_installer.py FILE``.

It runs the tools and a tool turn on a real model, and opens the window. Linux needs xdotool and Xvfb.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from contents import ROOT
from journey import Installation, display, expect, find_window, passed, use_command_line, wait

sys.path.append(str(ROOT))

from tests.support.cache import model_file

WINDOWS_OF_A_MAC_APP = """
ObjC.import("CoreGraphics");
ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo($.kCGWindowListOptionOnScreenOnly, 0)))
  .filter(each => each.kCGWindowOwnerPID == %d && each.kCGWindowLayer == 0).length || ""
"""


@contextmanager
def install(file: Path, folder: Path) -> Iterator[Path]:
    """Gives the folder that holds the ``lathe`` command."""
    if file.suffix == ".exe":
        quietly = ["/VERYSILENT", "/SUPPRESSMSGBOXES"]
        _run(file, *quietly, "/CURRENTUSER", "/TASKS=", f"/DIR={folder / 'Lathe'}")
        yield folder / "Lathe"
        _run(folder / "Lathe" / "unins000.exe", *quietly)
        wait("the uninstaller", lambda: not (folder / "Lathe" / "lathe.exe").exists())
    elif file.suffix == ".dmg":
        _run("hdiutil", "attach", "-nobrowse", "-mountpoint", folder / "image", file)
        _run("ditto", folder / "image" / "Lathe.app", folder / "Lathe.app")
        _run("hdiutil", "detach", folder / "image")
        yield folder / "Lathe.app" / "Contents" / "MacOS"
    else:
        _run("tar", "--extract", "--file", file, "-C", folder)
        yield folder / "lathe"


def open_window(programs: Path) -> None:
    with subprocess.Popen([programs / ("lathe-window.exe" if sys.platform == "win32" else "lathe")]) as process:
        try:
            wait("the window", lambda: process.poll() is not None or _has_window(process.pid))
            time.sleep(5)  # the chat loads after the window shows
            passed("the window opens, and stays open", process.poll() is None)
        finally:
            process.terminate()


def _has_window(pid: int) -> bool:
    if sys.platform == "linux":
        return bool(find_window())
    if sys.platform == "win32":  # by its title, since the box that reports a crash is a window too
        return "Lathe" in _run("powershell", "-NoProfile", "-Command", f"(Get-Process -Id {pid}).MainWindowTitle")
    return bool(_run("osascript", "-l", "JavaScript", "-e", WINDOWS_OF_A_MAC_APP % pid).strip())


def _run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


if __name__ == "__main__":
    expect(len(sys.argv) == 2 and Path(sys.argv[1]).is_file(), __doc__)
    with (
        tempfile.TemporaryDirectory(prefix="Zoë's ", ignore_cleanup_errors=True) as scratch,
        install(Path(sys.argv[1]).resolve(), Path(scratch)) as programs,
        display() if sys.platform == "linux" else nullcontext(),
    ):
        model, work = model_file(), Path(scratch, "work")
        work.mkdir()
        os.environ["LATHE_HOME"] = str(Path(scratch, "home"))
        use_command_line(Installation([], work, str(programs / "lathe")), model)
        open_window(programs)
