"""The paths that Windows refuses, or takes for something other than a file."""

import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import PurePath, PureWindowsPath

MAX_PATH = 260
LONG_PATHS_ADVICE = 'An administrator can turn on "Enable long paths" in Settings, System, Advanced.'


def is_special(path: PurePath, workspace: PurePath) -> bool:
    """On Windows, merely resolving a share signs in to its host, and the other forms are names that no rule matches."""
    if not isinstance(path, PureWindowsPath):
        return False
    elsewhere = path.drive.startswith("\\\\") and path.drive.lower() != workspace.drive.lower()
    device = path.name.partition(".")[0].rstrip().upper()
    return elsewhere or ":" in "".join(path.parts[1:]) or bool(re.fullmatch(r"CON|PRN|AUX|NUL|(COM|LPT)\d", device))


def is_too_long(path: object, room: int = 0) -> bool:
    """Windows would say only that it is not there. ``room`` is for what must still fit after it."""
    return not allows_long_paths() and len(str(path).encode("utf-16-le", "surrogatepass")) // 2 + room >= MAX_PATH


@cache
def allows_long_paths() -> bool:
    if sys.platform == "win32":
        import winreg

        name = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, name) as key:
            return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
    return sys.platform != "win32"
