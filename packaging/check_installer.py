"""Installs a tarball, setup program or disk image, and uses it: ``python packaging/check_installer.py FILE``.

It runs the tools and a tool turn on a real model, and opens the window. On Windows it upgrades and uninstalls too.
Linux needs xdotool and Xvfb.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import psutil

from contents import ROOT
from journey import ANSWER, SUM, Installation, display, expect, find_window, passed, screen, use_command_line, wait

sys.path.append(str(ROOT))

from tests.support.cache import model_file

if sys.platform == "win32":
    import windows_setup

KEPT = (("models", "list"), ("plugins", "list"), ("logs",))
WINDOWS_OF_A_MAC_APP = """
ObjC.import("CoreGraphics");
ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo($.kCGWindowListOptionOnScreenOnly, 0)))
  .filter(each => each.kCGWindowOwnerPID == %d && each.kCGWindowLayer == 0).length || ""
"""


@contextmanager
def install(file: Path, folder: Path) -> Iterator[Path]:
    """Gives the folder that holds the ``lathe`` command."""
    if file.suffix == ".exe":
        with windows_setup.installed(file, folder / "Lathe"):
            yield folder / "Lathe"
    elif file.suffix == ".dmg":
        _run("hdiutil", "attach", "-nobrowse", "-mountpoint", folder / "image", file)
        _run("ditto", folder / "image" / "Lathe.app", folder / "Lathe.app")
        _run("hdiutil", "detach", folder / "image")
        yield folder / "Lathe.app" / "Contents" / "MacOS"
    else:
        _run("tar", "--extract", "--file", file, "-C", folder)
        yield folder / "lathe"


@contextmanager
def window(programs: Path) -> Iterator[int]:
    """Gives the id of its process."""
    with subprocess.Popen([programs / ("lathe-window.exe" if sys.platform == "win32" else "lathe")]) as process:
        try:
            wait("the window", lambda: process.poll() is not None or _has_window(process.pid))
            time.sleep(5)  # the chat loads after the window shows
            passed("the window opens, and stays open", process.poll() is None)
            yield process.pid
        finally:
            process.terminate()


def use_and_upgrade_on_windows(setup: Path, programs: Path, installed: Installation) -> None:
    with window(programs) as pid:
        before = len(installed.calls("calculate"))
        try:
            windows_setup.send(windows_setup.window_of(pid), SUM)
            wait("a call to calculate", lambda: len(installed.calls("calculate")) > before)
            passed("the sum, in the window", ANSWER in str(installed.calls("calculate")[-1]))
            windows_setup.refuses_while_running(setup, programs)
        finally:
            screen().save(str(ROOT / "build" / "setup.png"))
    wait("Lathe to end", lambda: not any(it.info["name"] == "lathe.exe" for it in psutil.process_iter(["name"])))
    kept = [installed.lathe(*command, "--json") for command in KEPT]
    windows_setup.upgrade(setup, programs)
    passed("models, plugins and the log are kept", kept == [installed.lathe(*command, "--json") for command in KEPT])


def _has_window(pid: int) -> bool:
    if sys.platform == "linux":
        return bool(find_window())
    if sys.platform == "win32":
        return bool(windows_setup.window_of(pid))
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
        use_command_line(installed := Installation([], work, str(programs / "lathe")), model)
        if sys.platform == "win32":
            use_and_upgrade_on_windows(Path(sys.argv[1]).resolve(), programs, installed)
        else:
            with window(programs):
                pass
