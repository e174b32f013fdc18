"""The Windows setup program as its user meets it: a silent install, an upgrade over it, and its removal."""

import subprocess
import time
import winreg
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import win32con
import win32gui
import win32process

from journey import passed, wait

LISTED = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Lathe"


@contextmanager
def installed(setup: Path, folder: Path) -> Iterator[None]:
    passed("no Lathe is installed yet", not _setting(LISTED, "InstallLocation"))
    path = _setting("Environment", "Path")
    passed("a silent install", subprocess.run(f'"{setup}" /S /D={folder}').returncode == 0)  # NSIS wants no quotes
    passed("it is listed for this user", _setting(LISTED, "InstallLocation") == str(folder))
    passed("the command is on PATH", str(folder) in _setting("Environment", "Path").split(";"))
    (own := folder / "my notes.txt").touch()
    try:
        yield
    finally:
        subprocess.run([folder / "uninstall.exe", "/S"], check=True)
        wait("the uninstaller", lambda: not _setting(LISTED, "InstallLocation"))
    passed("the uninstaller leaves only the user's own file", list(folder.iterdir()) == [own])
    passed("PATH is as it was", _setting("Environment", "Path") == path)


def refuses_while_running(setup: Path, folder: Path) -> None:
    refused = subprocess.run([setup, "/S"]).returncode != 0
    passed("an upgrade is refused while Lathe runs", refused and (folder / "_internal" / "rg.exe").exists())


def upgrade(setup: Path, folder: Path) -> None:
    (stale := folder / "_internal" / "of an earlier release.dll").touch()
    passed("a silent upgrade, in the same folder", subprocess.run([setup, "/S"]).returncode == 0 and not stale.exists())
    passed("the command is on PATH once", _setting("Environment", "Path").split(";").count(str(folder)) == 1)


def window_of(pid: int) -> int:
    """By its title too, since the box that reports a crash is a window."""
    windows: list[int] = []
    win32gui.EnumWindows(lambda window, _: windows.append(window), None)
    own = (it for it in windows if win32process.GetWindowThreadProcessId(it)[1] == pid and win32gui.IsWindowVisible(it))
    return next((it for it in own if "Lathe" in win32gui.GetWindowText(it)), 0)


def send(window: int, text: str) -> None:
    for letter in text:
        win32gui.PostMessage(window, win32con.WM_CHAR, ord(letter), 0)
    time.sleep(1)
    for message in (win32con.WM_KEYDOWN, win32con.WM_KEYUP):
        win32gui.PostMessage(window, message, win32con.VK_RETURN, 0)


def _setting(key: str, name: str) -> str:
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        return str(winreg.QueryValueEx(opened, name)[0])
    return ""
