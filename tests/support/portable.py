"""What lets the tests run on every system. A test is skipped only for a named thing that the system lacks."""

import ctypes
import importlib
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from functools import cache, partialmethod
from pathlib import Path

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")

ECHO_HI = ("cmd", "/c", "echo", "hi") if WINDOWS else ("echo", "hi")

windows = pytest.mark.skipif(not WINDOWS, reason="is about Windows")
needs_modes = pytest.mark.skipif(WINDOWS, reason="needs POSIX file modes")
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
needs_fifo = pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs FIFOs")
needs_signals = pytest.mark.skipif(WINDOWS, reason="needs POSIX signals")
needs_pty = pytest.mark.skipif(WINDOWS, reason="needs a pseudo-terminal")
needs_added_authority = pytest.mark.skipif(
    WINE, reason="Wine 10 refuses the chain engine that trusts an added authority"
)


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"needs {' and '.join(missing)} on PATH")


def require(program):
    """``needs``, for a helper or a fixture."""
    return shutil.which(program) or pytest.skip(f"needs {program} on PATH")


@cache
def makes_links():
    """Windows does only in developer mode, and Wine 10 says that it has and makes none."""
    with tempfile.TemporaryDirectory() as folder:
        with suppress(OSError):
            os.symlink(__file__, link := Path(folder, "link"))  # noqa: PTH211
        return link.is_symlink()


def make_link(path, target):
    if not makes_links():
        pytest.skip("needs symbolic links")
    path.symlink_to(target)


@cache
def missing_for_qt():
    """Why Qt cannot load, if it cannot: on Linux it takes libraries from the system."""
    try:
        importlib.import_module("PySide6.QtWebEngineWidgets")
    except ImportError as error:
        return f"needs Qt's system packages, which docs/install.md lists ({error})"
    return ""


def set_home(monkeypatch, path):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(path))


def even_out_text_files():
    """So that a test's files hold the same bytes everywhere. Lathe itself always names its encoding."""
    if WINDOWS:
        Path.read_text = _with_encoding(Path.read_text, 0)
        Path.write_text = partialmethod(_with_encoding(Path.write_text, 1), newline="")


def _with_encoding(method, position):
    def in_utf8(self, *arguments, **options):
        return method(self, *arguments, **(options if len(arguments) > position else {"encoding": "utf-8"} | options))

    return in_utf8
