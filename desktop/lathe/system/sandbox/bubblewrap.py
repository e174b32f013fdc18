"""The sandbox on Linux: bubblewrap (``bwrap``)."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

import psutil

from lathe.system.processes import wait_for_exits
from lathe.system.sandbox.policy import SandboxPolicy, within

# Not /run or /var: a socket there, such as Docker's or the desktop's, works even on a read-only mount.
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/sys", "/nix/store", "/home/linuxbrew")
_ROOT_ONLY = ("/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private")
# Root keeps its capabilities, and could undo the mounts, unless they are dropped.
_ISOLATION = ("--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session")


def arguments(policy: SandboxPolicy) -> list[str]:
    """What goes between ``bwrap`` and the program."""
    shown = _shown(policy)
    masked = _masked(policy, shown)
    layers = sorted(_layers(policy, shown, masked), key=lambda it: len(it[0].parts))  # the deeper covers the shallower
    # /proc/sys is checked by user id alone, so root could write to it even without capabilities.
    words = [*_ISOLATION, *["--share-net"] * policy.network, "--dev", "/dev", "--proc", "/proc"]
    words += ["--ro-bind", "/proc/sys", "/proc/sys"]
    for path, options in layers:
        words += [*options, str(path)]
    for path in (*(path for path in masked if path.is_dir()), Path("/")):
        words += ["--remount-ro", str(path)]
    return [*words, "--chdir", str(policy.folder), "--"]


@contextmanager
def lifeline() -> Iterator[int]:
    """The standard input for a ``tethered`` command: a pipe that only this process reads."""
    reader, writer = os.pipe()
    try:
        yield writer
    finally:
        os.close(reader)
        os.close(writer)


def tethered(command: Sequence[str]) -> list[str]:
    """Runs only if Lathe is still alive, since ``--die-with-parent`` misses a death while the sandbox is being set up.

    The program would then change files behind the back of the undo journal.
    """
    return ["/bin/sh", "-c", 'echo >&0 && exec "$@" </dev/null', "sh", *command]


def wait_for_orphans(workspace: Path) -> None:
    """The programs of a Lathe that was killed die a moment after it, and may write to the workspace until then."""
    family = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.name() == "bwrap" and ("--bind", str(workspace)) in pairwise(process.cmdline()):
                family += [process, *process.children(recursive=True)]
    wait_for_exits(family, time.monotonic() + 2)


def _layers(policy: SandboxPolicy, shown: list[Path], masked: list[Path]) -> Iterator[tuple[Path, list[str]]]:
    for path in {Path("/tmp"), Path.home().resolve()} - {Path("/")}:
        yield path, ["--tmpfs"]
    for path in shown:
        yield path, ["--ro-bind", str(path)]
    yield policy.scratch, ["--bind", str(policy.scratch)]
    for path in (policy.workspace, *policy.pinned):
        yield path, ["--bind" if policy.writes else "--ro-bind", str(path)]
    for path in policy.locked:
        if not within(path, (mask for mask in masked if mask not in policy.workspace.parents)):
            yield path, ["--ro-bind", str(path)]
    for path in masked:
        yield path, ["--tmpfs"] if path.is_dir() else ["--ro-bind", "/dev/null"]


def _shown(policy: SandboxPolicy) -> list[Path]:
    """Each path that no other already shows."""
    name_servers = [Path("/etc/resolv.conf").resolve()] * policy.network
    wanted = {path for path in (*map(Path, _SYSTEM), *policy.readable, *name_servers) if path.exists()}
    home = Path.home().resolve()
    shown: list[Path] = []
    for path in sorted(wanted):
        # One that holds the home folder is covered there, so it does not show what is inside.
        showing = [other for other in shown if not within(home, [other])] if within(path, [home]) else shown
        if not within(path, (*showing, policy.workspace)):
            shown.append(path)
    return shown


def _masked(policy: SandboxPolicy, shown: list[Path]) -> list[Path]:
    """Each hidden path that would otherwise be seen."""
    seen = (policy.workspace, *shown)
    masked: list[Path] = []
    for path in sorted({*policy.hidden, *(path for path in map(Path, _ROOT_ONLY) if path.exists())}):
        covering = (other for other in masked if other not in policy.workspace.parents)
        if within(path, seen) and not within(path, covering):
            masked.append(path)
    return masked
