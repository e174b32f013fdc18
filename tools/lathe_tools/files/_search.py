"""Searching inside files with ripgrep."""

import base64
import json
import os
import shutil
import sys
import sysconfig
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from lathe import Context, Read, ToolError, in_thread, start_process

MOST_MATCHES = 100
LONGEST_LINE = 200

_OPTIONS = (
    *("--json", "--no-config", "--no-messages", "--smart-case", "--crlf", "--sort=path"),
    *("--hidden", "--glob=!.git", "--max-filesize=10M"),
)


async def search(patterns: list[str], path: Path, context: Context) -> list[str]:
    """One more than ``MOST_MATCHES`` if there are more. Patterns that are not regular expressions are plain text."""
    for mode in ([], ["--fixed-strings"]):
        command = [_ripgrep(), *_OPTIONS, *mode, *(f"--regexp={pattern}" for pattern in patterns), "--", str(path)]
        process = start_process(command)
        assert process.stdout
        with process:
            try:
                found = await in_thread(partial(_matches, process.stdout, context))
            finally:
                process.kill()
        if found is not None:
            return found
    raise ToolError("That cannot be searched for. Use short patterns of one line each.")


def _matches(lines: Iterable[bytes], context: Context) -> list[str] | None:
    """``None`` if ripgrep refused the patterns."""
    found: list[str] = []
    for line in lines:
        if not line.startswith(b"{"):
            return None
        event = json.loads(line)
        if event["type"] != "match":
            continue
        match = event["data"]
        path = Path(os.fsdecode(_bytes(match["path"])))
        if context.scope.allowed(Read(path)):
            start = max(0, match["submatches"][0]["start"] - LONGEST_LINE // 2) if match["submatches"] else 0
            whole = _bytes(match["lines"])
            part = whole[start:] if len(whole) > LONGEST_LINE else whole
            text = part.decode("utf-8" if "text" in match["lines"] else "cp1252", "ignore").strip()
            found.append(f"{context.workspace.name(path)}:{match['line_number']}: {text[:LONGEST_LINE]}")
            if len(found) > MOST_MATCHES:
                break
    return found


def _bytes(value: dict[str, str]) -> bytes:
    return value["text"].encode() if "text" in value else base64.b64decode(value["bytes"])


def _ripgrep() -> str:
    """The copy that came with Lathe."""
    folders = [sys.prefix, sysconfig.get_path("scripts"), str(Path(sys.executable).parent), *os.get_exec_path()]
    # Whole paths, because on Windows a search by name starts in the current folder.
    for program in (Path(folder, "rg.exe" if sys.platform == "win32" else "rg") for folder in folders):
        if program.is_absolute() and shutil.which(str(program)):
            return str(program)
    raise ToolError("ripgrep is missing. Ask the user to install Lathe again.")
