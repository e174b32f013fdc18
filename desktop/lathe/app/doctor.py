"""What this installation has and lacks, and what to do about it."""

import asyncio
import platform
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Literal

import lathe
from lathe.app import App
from lathe.core import windows_paths
from lathe.core.errors import LatheError, describe
from lathe.system.crash_log import CrashLog
from lathe.system.threads import in_thread

State = Literal["ok", "note", "problem"]
LITTLE_SPACE = 5 * 10**9


@dataclass(frozen=True, slots=True)
class Finding:
    subject: str
    detail: str
    state: State = "ok"
    advice: str = ""


async def examine(app: App) -> list[Finding]:
    checks = (_versions, _back_end, _keychain, _sandbox, _folders, _settings, _crash_log)
    found = [
        finding for group in await asyncio.gather(*(_off_loop(check, app) for check in checks)) for finding in group
    ]
    found += [await _stored(app), await _model(app), *await _plugins(app)]
    redact = app.keychain.redact
    return [Finding(it.subject, redact(it.detail), it.state, redact(it.advice)) for it in found]


def report(findings: list[Finding]) -> str:
    lines = []
    for finding in findings:
        lines.append(f"{finding.state:<8} {finding.subject:<10} {finding.detail}")
        if finding.advice:
            lines.append(f"{'':<19} {finding.advice}")
    return "\n".join(lines)


async def _off_loop(check: Callable[[App], Iterator[Finding]], app: App) -> list[Finding]:
    """The doctor is run when things are broken, so a check that fails is itself a finding."""
    try:
        return await in_thread(partial(list, check(app)))
    except Exception as error:
        subject = check.__name__.replace("_", " ").strip().capitalize()
        return [Finding(subject, "It cannot be checked.", "problem", describe(error))]


def _version_of(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "missing"


def _versions(app: App) -> Iterator[Finding]:
    parts = {
        "Lathe": lathe.__version__,
        "Python": platform.python_version(),
        "llama-cpp-python": _version_of("llama-cpp-python"),
        "Qt": _version_of("pyside6"),
        "SQLite": sqlite3.sqlite_version,
    }
    yield Finding("Versions", ", ".join(f"{name} {number}" for name, number in parts.items()))
    yield Finding("System", platform.platform())


def _back_end(app: App) -> Iterator[Finding]:
    try:
        from lathe.engine.llama import backends
        from lathe.engine.llama.devices import devices, gpus

        for problem in backends.choose():
            yield Finding("Back end", "One is not in use.", "note", problem)
        found = devices()
    except LatheError as error:
        yield Finding("Back end", "llama.cpp does not load.", "problem", str(error))
        return
    for device in found:
        memory = f"{device.free / 1e9:.1f} of {device.total / 1e9:.1f} GB free"
        yield Finding(
            "Back end" if device.kind == "cpu" else "GPU", f"{device.backend}: {device.description}, {memory}"
        )
    if not gpus(found):
        advice = "Models run on the CPU. If this machine has a GPU, update its driver and see docs/install.md."
        yield Finding("GPU", "None in use.", "note", advice)


def _keychain(app: App) -> Iterator[Finding]:
    state = app.keychain.state()
    if state.available:
        yield Finding("Keychain", state.detail)
    else:
        fix = "Install or unlock GNOME Keyring or KWallet" if sys.platform == "linux" else "Unlock it"
        yield Finding("Keychain", state.detail, "note", f"{fix}, or give keys in environment variables.")


def _sandbox(app: App) -> Iterator[Finding]:
    from lathe.system import sandbox

    state = sandbox.state()
    if state.available:
        yield Finding("Sandbox", state.detail)
    else:
        yield Finding(
            "Sandbox", state.detail, "note", "Until there is one, every program that a model runs asks first."
        )


def _folders(app: App) -> Iterator[Finding]:
    for subject, folder in (("Config", app.paths.config), ("Data", app.paths.data), ("Cache", app.paths.cache)):
        yield _folder(subject, folder)
    if not windows_paths.allows_long_paths():
        detail = f"Files whose path has {windows_paths.MAX_PATH} characters or more cannot be used."
        yield Finding("Long paths", detail, "note", windows_paths.LONG_PATHS_ADVICE)


def _folder(subject: str, folder: Path) -> Finding:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        free = shutil.disk_usage(folder).free
    except OSError as error:
        advice = "Make it writable, or point LATHE_HOME at a folder that is."
        return Finding(subject, f"{folder}: {error.strerror}", "problem", advice)
    detail = f"{folder} ({free / 1e9:.0f} GB free)"
    if free < LITTLE_SPACE:
        return Finding(subject, detail, "note", "Most models need more room than this. Free some space.")
    return Finding(subject, detail)


def _settings(app: App) -> Iterator[Finding]:
    try:
        app.settings.load()
    except LatheError as error:
        yield Finding("Settings", str(error), "problem", "Correct that line. No tool runs until then.")


def _crash_log(app: App) -> Iterator[Finding]:
    log = CrashLog(app.paths)
    if log.has_unseen_crash():
        advice = "Lathe has crashed. This file says where, and holds no keys or chat text."
        yield Finding("Crash log", str(log.path), "note", advice)
    else:
        yield Finding("Crash log", str(log.path))


async def _stored(app: App) -> Finding:
    try:
        database = app.database
        verdict = (await in_thread(lambda: database.query("PRAGMA quick_check")))[0][0]
    except (LatheError, OSError) as error:
        verdict = str(error)
    if verdict == "ok":
        return Finding("Database", str(app.paths.database))
    return Finding("Database", verdict, "problem", "Keep the file. To start afresh, move it out of the data folder.")


async def _model(app: App) -> Finding:
    try:
        return Finding("Model", (await app.models.get()).name)
    except (LatheError, OSError) as error:
        return Finding("Model", "None is ready.", "note", str(error))


async def _plugins(app: App) -> list[Finding]:
    try:
        await app.tools.all()
        problems = app.tools.problems()
    except (LatheError, OSError) as error:
        problems = [str(error)]
    return [
        Finding("Plugins", problem, "note", "See `lathe plugins list` and `lathe mcp list`.") for problem in problems
    ]
