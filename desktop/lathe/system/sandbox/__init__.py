"""The operating system's sandbox: whether there is one, and how to start a program in it."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lathe.system.processes import scrubbed_environment
from lathe.system.sandbox import bubblewrap, seatbelt
from lathe.system.sandbox.policy import SandboxPolicy

_UNCONFINED = "Programs run with all of your access, so each one needs your approval."


@dataclass(frozen=True, slots=True)
class SandboxStatus:
    available: bool
    name: str
    detail: str
    """A sentence or two to show."""


@cache
def state() -> SandboxStatus:
    """Found by trying it, once."""
    name = {"linux": "bubblewrap", "darwin": "Seatbelt"}.get(sys.platform)
    if name is None:
        bounded = " Only their time and memory are limited." * (sys.platform == "win32")
        return SandboxStatus(False, "none", f"Lathe has no sandbox for this system. {_UNCONFINED}{bounded}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        command = confined(["/bin/sh", "-c", ":"], SandboxPolicy(folder, folder, folder))
        try:
            tried = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, env=scrubbed_environment(), timeout=20
            )
        except FileNotFoundError:
            return SandboxStatus(False, name, f"{name} is not installed. Install it and restart Lathe. {_UNCONFINED}")
        except (OSError, subprocess.TimeoutExpired) as error:
            return SandboxStatus(False, name, f"{name} does not start ({type(error).__name__}). {_UNCONFINED}")
    if tried.returncode:
        reason = tried.stderr.decode(errors="replace").strip()
        return SandboxStatus(False, name, f"{name} does not work here ({reason}). {_UNCONFINED}")
    return SandboxStatus(True, name, "Programs can change only the workspace. Home is hidden, and the network is off.")


def confined(command: Sequence[str], policy: SandboxPolicy) -> list[str]:
    if sys.platform == "darwin":
        return ["/usr/bin/sandbox-exec", *seatbelt.arguments(policy), *command]
    # Not from PATH, where a folder may be one that a sandboxed program can write to.
    program = shutil.which("bwrap", path="/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin") or "/usr/bin/bwrap"
    return [program, *bubblewrap.arguments(policy), *command]
