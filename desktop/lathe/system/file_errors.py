"""Why a file could not be read or changed, where the system's own words would mislead."""

import errno
import sys
from pathlib import Path

from lathe.core.windows_paths import LONG_PATHS_ADVICE, is_too_long

_SHARING_VIOLATION = 32
_SHORT_NAME = 12
"""Windows keeps this much of a folder's path free for a file in it."""


def reason(error: OSError) -> str:
    """A clause to follow a colon."""
    if sys.platform == "win32":
        for path in (Path(name) for name in (error.filename, error.filename2) if isinstance(name, str | Path)):
            if isinstance(error, PermissionError) and _is_held(path):
                return f"{path.name} is open in another program. Close it there, and try again"
            if isinstance(error, FileNotFoundError) and is_too_long(path, _SHORT_NAME):
                return f"the path is too long for Windows. {LONG_PATHS_ADVICE}".removesuffix(".")
            if error.errno == errno.EINVAL and {*'<>"|?*'} & {*path.name}:
                return 'Windows allows none of < > : " | ? * in a name'
    return error.strerror or str(error)


def _is_held(path: Path) -> bool:
    """Whether a program has it open and lets no other replace it, as Excel and Word do."""
    if sys.platform == "win32":
        import ntsecuritycon
        import pywintypes
        import win32file

        shared = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE | win32file.FILE_SHARE_DELETE
        folders_too = win32file.FILE_FLAG_BACKUP_SEMANTICS
        try:
            win32file.CreateFile(
                str(path), ntsecuritycon.DELETE, shared, None, win32file.OPEN_EXISTING, folders_too, None
            ).Close()
        except pywintypes.error as error:
            return error.winerror == _SHARING_VIOLATION
    return False
