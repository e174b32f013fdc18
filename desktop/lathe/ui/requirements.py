"""What Qt needs from the system. Without it Qt aborts, or blames the wrong thing, so Lathe looks first."""

import ctypes
import os
import sys
from collections.abc import Mapping

from lathe.core.errors import LatheError

_PACKAGES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl"),
    "libGL.so.1": ("libgl1", "libglvnd-glx"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_X11_PACKAGES = {
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}
"""Each library's package on Debian and on Fedora."""

NO_DISPLAY = (
    "There is no display to open the window on. Start Lathe from a desktop session, or connect with `ssh -X`. "
    "`lathe ask` and `lathe serve` need no display."
)


def check() -> None:
    if sys.platform == "linux":
        if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
            raise LatheError(NO_DISPLAY)
        needed = _PACKAGES | (_X11_PACKAGES if _uses_x11(os.environ) else {})
        if missing := [library for library in needed if not _loads(library)]:
            raise LatheError(advice(missing))


def advice(libraries: list[str]) -> str:
    debian, fedora = zip(*((_PACKAGES | _X11_PACKAGES)[library] for library in libraries), strict=True)
    return (
        f"The window needs system libraries that are missing: {', '.join(libraries)}.\n"
        f"  Debian or Ubuntu: sudo apt install {' '.join(debian)}\n"
        f"  Fedora:           sudo dnf install {' '.join(dict.fromkeys(fedora))}"
    )


def _uses_x11(environment: Mapping[str, str]) -> bool:
    platform = environment.get("QT_QPA_PLATFORM")
    return platform.startswith("xcb") if platform else not environment.get("WAYLAND_DISPLAY")


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
