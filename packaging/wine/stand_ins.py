"""What Windows has and Wine 10 lacks. These belong to the rig: Lathe itself knows nothing of Wine."""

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
OVERRIDES = r"""
[HKEY_CURRENT_USER\Software\Wine\DllOverrides]
"mscms"="native"
"ucrtbase"="native,builtin"
"""


def install(prefix: Path) -> None:
    for library, functions in EMPTY_LIBRARIES.items():
        source = prefix / f"{library}.c"
        source.write_text("".join(f"__declspec(dllexport) void *{name}(void) {{ return 0; }}\n" for name in functions))
        check_inside([COMPILER, "-shared", "-o", prefix / "drive_c/windows/system32" / f"{library}.dll", source])
        source.unlink()
