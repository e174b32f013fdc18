"""A build hook that says what to install when there is no compiler to build llama.cpp with.

It runs while llama.cpp's source is still downloading, so its message comes before CMake's.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ADVICE = {
    "darwin": "Run: xcode-select --install",
    "win32": 'Install the Visual Studio Build Tools, with "Desktop development with C++".',
    "linux": (
        "Debian, Ubuntu: sudo apt install build-essential\n"
        "Fedora:         sudo dnf install gcc-c++ make\n"
        "Arch:           sudo pacman -S base-devel"
    ),
}


def has_compiler() -> bool:
    if sys.platform == "darwin":  # c++ is always there, as a stub that offers to install the real one
        return subprocess.run(["/usr/bin/xcode-select", "-p"], capture_output=True).returncode == 0
    if os.environ.get("CXX") or any(map(shutil.which, ("c++", "g++", "clang++", "cl"))):
        return True
    return sys.platform == "win32" and Path(os.environ["PROGRAMFILES(X86)"], "Microsoft Visual Studio").is_dir()


class CompilerCheck(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # Only for a checkout that is about to run: making Lathe's own wheel compiles nothing.
        if version == "editable" and not has_compiler():
            advice = ADVICE.get(sys.platform, "Install GCC or Clang.")
            sys.exit(f"Lathe builds llama.cpp for this machine, and found no C++ compiler.\n{advice}")
