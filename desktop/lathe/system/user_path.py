"""Putting this program's folder on a Windows user's PATH, or taking it off. The setup program runs this module."""

import ntpath
import sys
from contextlib import suppress
from pathlib import Path

_SECONDS_FOR_EACH_WINDOW = 2


def edited(path: str, folder: str, *, wanted: bool) -> str:
    """A PATH with the folder once, at its end, or not at all. Every other entry stays as it was written."""

    def plain(entry: str) -> str:
        return ntpath.normcase(entry.strip('"')).rstrip("\\")

    others = [entry for entry in path.split(";") if path and plain(entry) != plain(folder)]
    return ";".join([*others, *[folder] * wanted])


if sys.platform == "win32" and __name__ == "__main__":
    import winreg

    import win32con
    import win32gui

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        old, kind = "", winreg.REG_EXPAND_SZ
        with suppress(FileNotFoundError):
            old, kind = winreg.QueryValueEx(key, "Path")
        if (new := edited(old, str(Path(sys.executable).parent), wanted=sys.argv[1] == "add")) != old:
            winreg.SetValueEx(key, "Path", 0, kind, new)
    win32gui.SendMessageTimeout(  # so that new terminals get it
        win32con.HWND_BROADCAST,
        win32con.WM_SETTINGCHANGE,
        0,
        "Environment",  # type: ignore[arg-type]  # its stub leaves out text
        win32con.SMTO_ABORTIFHUNG,
        1000 * _SECONDS_FOR_EACH_WINDOW,
    )
