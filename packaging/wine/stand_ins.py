"""What Windows has and Wine 10 lacks. These belong to the rig: Lathe itself knows nothing of Wine."""

import shutil
from pathlib import Path

from wine.debian import check_inside
from wine.llama_wheel import COMPILER

_CONVERTER = """open close reset getMaxCharSize getName getToUCallBack getFromUCallBack setToUCallBack setFromUCallBack
    cbToUWriteUChars toUnicode cbFromUWriteUChars toUCountPending fromUCountPending getStandardName getAvailableName
    countAvailable fromUnicode"""
EMPTY_LIBRARIES = {
    "icuuc": [
        *(f"ucnv_{name}" for name in _CONVERTER.split()),
        *(f"UCNV_{way}_U_CALLBACK_SUBSTITUTE" for way in ("FROM", "TO")),
    ],
    "mscms": ["GetColorProfileFromHandle", "CloseColorProfile", "WcsCreateIccProfile", "OpenColorProfileW"],
}
"""Qt links to these for old text encodings and for colour profiles, and does without when they return nothing."""

# Wine's C runtime has no crealf, which NumPy calls, so Python's own copy of Microsoft's comes first.
# Chromium's search for a font never ends if it finds none of Windows's own.
OVERRIDES = r"""
[HKEY_CURRENT_USER\Software\Wine\DllOverrides]
"mscms"="native"
"ucrtbase"="native,builtin"

[HKEY_CURRENT_USER\Software\Wine\Fonts\Replacements]
"Arial"="DejaVu Sans"
"Segoe UI"="DejaVu Sans"
"Tahoma"="DejaVu Sans"
"Times New Roman"="DejaVu Serif"
"Courier New"="DejaVu Sans Mono"
"Consolas"="DejaVu Sans Mono"
"""
SITE_CUSTOMIZE = '''
import ntpath, os

def final_path(path, real=ntpath._getfinalpathname):
    """Wine's fails for a long path, with ERROR_MORE_DATA. It makes no links, so the path itself is the answer."""
    try:
        return real(path)
    except OSError as error:
        if error.winerror != 234:
            raise
        return ntpath.abspath(path)

def rename(old, new, real=os.rename, **options):
    """Wine's does nothing when the names differ only by case."""
    if str(old) != str(new) and str(old).lower() == str(new).lower():
        real(old, old := f"{old}.respelt")
    real(old, new, **options)

ntpath._getfinalpathname, os.rename = final_path, rename
'''


def install(prefix: Path) -> None:
    (prefix / "drive_c/Python/Lib/sitecustomize.py").write_text(SITE_CUSTOMIZE)
    shutil.copy(prefix / "drive_c/Python/ucrtbase.dll", prefix / "drive_c/windows/system32")
    for library, functions in EMPTY_LIBRARIES.items():
        source = prefix / f"{library}.c"
        source.write_text("".join(f"__declspec(dllexport) void *{name}(void) {{ return 0; }}\n" for name in functions))
        check_inside([COMPILER, "-shared", "-o", prefix / "drive_c/windows/system32" / f"{library}.dll", source])
        source.unlink()
