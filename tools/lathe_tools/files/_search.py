"""Searching inside files with ripgrep: UTF-8 text where it lies, and all else as the document reader gives it."""

import base64
import json
import os
import re
import shutil
import sys
import sysconfig
import threading
import time
import unicodedata
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import islice
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Any

import lathe
from lathe import Context, Read, ToolError, start_process

MOST_MATCHES = 100
LONGEST_LINE = 200
MOST_NAMED = 5
READING_SECONDS = 20
"""After this long, no further document is opened, so that what was found is not lost to the call's timeout."""
LARGEST_DIRECT = 10 * 2**20

_WALK = ("--no-messages", "--sort=path", "--hidden", "--glob=!.git")
_MATCH = ("--json", "--smart-case", "--crlf")
_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")
_NO_TEXT = "Not searched, as no text could be read"
_MARKUP = (".html", ".htm", ".xhtml", ".ipynb")

Match = dict[str, Any]
"""The data of one of ripgrep's ``match`` events."""


class FileSearch:
    """One search. A pattern is tried as plain text first, and then as a regular expression if it is one."""

    def __init__(self, path: Path, context: Context) -> None:
        self._path = path
        self._context = context
        self._deadline = time.monotonic() + READING_SECONDS
        self._found: dict[tuple[Path, int], str] = {}
        self._skipped: dict[str, dict[Path, None]] = {}

    def run(self, patterns: list[str]) -> str:
        spellings = {unicodedata.normalize(form, pattern) for pattern in patterns for form in ("NFC", "NFD")}
        literal = ["--fixed-strings", *(f"--regexp={text}" for text in sorted({*patterns, *spellings}))]
        if not _is_valid(literal):
            raise ToolError("That cannot be searched for. Use short patterns of one line each.")
        expressions = [f"--regexp={it}" for it in patterns if _SPECIAL.search(it) and _is_valid([f"--regexp={it}"])]
        files = {file: self._is_plain(file) for file in _files(self._path, self._context.scope.cancelled)}
        for arguments in filter(None, (literal, expressions)):
            self._search(arguments, files)
        lines = list(self._found.values())[:MOST_MATCHES] or ["No matches."]
        if len(self._found) > MOST_MATCHES:
            return "\n".join([*lines, "[There are more. Narrow the search.]"])
        return "\n".join([*lines, *(f"[{reason}: {self._named(files)}]" for reason, files in self._skipped.items())])

    def _is_plain(self, file: Path) -> bool:
        """Whether ripgrep reads a file as ``read_file`` does."""
        if self._context.cancelled:
            raise ToolError("The search was stopped.")
        with suppress(OSError, UnicodeError):
            with file.open("rb") as opened:
                head = opened.read(4096)
                if b"\0" in head or lathe.is_document(head, file.name) or file.stat().st_size > LARGEST_DIRECT:
                    return False
                text = (head + opened.read(LARGEST_DIRECT)).decode()
            return "\0" not in text and text.count("\r") == text.count("\r\n")
        return False

    def _search(self, arguments: list[str], files: dict[Path, bool]) -> None:
        direct = self._direct(arguments, files) if any(files.values()) else {}
        for file, is_plain in files.items():
            if len(self._found) > MOST_MATCHES:
                return
            for match in direct.get(file, ()):
                self._add(file, match)
            is_markup = file.suffix.lower() in _MARKUP
            if (not is_plain or (is_markup and file not in direct)) and self._context.scope.allowed(Read(file)):
                try:
                    self._read(file, arguments, is_plain)
                except ToolError:
                    self._skip(_NO_TEXT, file)

    def _direct(self, arguments: list[str], files: dict[Path, bool]) -> dict[Path, list[Match]]:
        by_file: dict[Path, list[Match]] = {}
        options = (*_WALK, *_MATCH, f"--max-filesize={LARGEST_DIRECT}", *arguments)
        with _ripgrep(*options, "--", str(self._path), cancelled=self._context.scope.cancelled) as rg:
            located = ((_path_of(match), match) for match in _matches(rg))
            wanted = (it for it in located if files.get(it[0]) and self._context.scope.allowed(Read(it[0])))
            for file, match in islice(wanted, 2 * MOST_MATCHES + 1):  # some may be known from the first pass
                by_file.setdefault(file, []).append(match)
        return by_file

    def _read(self, file: Path, arguments: list[str], source_searched: bool) -> None:
        cancelled, known = self._context.scope.cancelled, len(self._found)
        if file != self._path and not lathe.can_extract(file):
            return self._skip(_NO_TEXT, file)
        if time.monotonic() > self._deadline or cancelled.is_set():
            return self._skip("Not searched, for lack of time", file)
        if not source_searched and not lathe.is_document(file):
            for match in _piped(lathe.text_blocks(file, cancelled), arguments):
                self._add(file, match)
            if len(self._found) > known or file.suffix.lower() not in _MARKUP:
                return None
        found = lathe.extract(file, cancelled=cancelled)
        places = [section.place.partition(", rows ")[0] for section in found.sections for _ in section.text.split("\n")]
        for match in _piped((f"{section.text}\n" for section in found.sections), arguments):
            place = places[match["line_number"] - 1] if found.pages != 1 else ""
            self._add(file, match, place, numbered=file.suffix.lower() not in _MARKUP)
        if found.scanned:
            self._skip("Scanned pages were not searched in", file)
        return None

    def _add(self, file: Path, match: Match, place: str = "", numbered: bool = True) -> None:
        """Keys are masked before the line is cut, or a part of one would show."""
        mask, line = self._context.scope.mask, match["lines"]["text"]
        text = mask(line)
        if len(text) > LONGEST_LINE and match["submatches"]:
            before = line.encode()[: match["submatches"][0]["start"]].decode(errors="ignore")
            text = text[max(len(mask(before)) - LONGEST_LINE // 2, 0) :]
        where = self._context.workspace.name(file) + f":{match['line_number']}" * numbered
        shown = f"{where}{f' ({mask(place)[:60]})' * bool(place)}: {text.strip()[:LONGEST_LINE]}"
        self._found.setdefault((file, match["line_number"] * (1 if numbered else -1)), shown)

    def _skip(self, reason: str, file: Path) -> None:
        self._skipped.setdefault(reason, {})[file] = None

    def _named(self, files: dict[Path, None]) -> str:
        """Documents first: that a picture or a program has no text is no news."""
        first = sorted(files, key=lambda file: not lathe.can_extract(file))[:MOST_NAMED]
        more = len(files) - len(first)
        return ", ".join(map(self._context.workspace.name, first)) + f" and {more} more" * bool(more)


def _files(path: Path, cancelled: threading.Event) -> list[Path]:
    with _ripgrep(*_WALK, "--files", "--null", "--", str(path), cancelled=cancelled) as rg:
        assert rg.stdout
        return [Path(os.fsdecode(name)) for name in rg.stdout.read().split(b"\0")[:-1]]


def _is_valid(arguments: list[str]) -> bool:
    with _ripgrep(*_MATCH, *arguments, "-") as rg:
        rg.communicate()
        return rg.returncode < 2


def _piped(text: Iterable[str], arguments: list[str]) -> list[Match]:
    """The matches in text that is fed to ripgrep as it is read."""

    def feed(rg: "Popen[bytes]") -> None:
        assert rg.stdin
        with suppress(OSError), closing(rg.stdin):  # ripgrep has found enough
            rg.stdin.writelines(block.encode(errors="replace") for block in text)

    options = ("--text", "--encoding=none", f"--max-count={2 * MOST_MATCHES + 1}")
    with _ripgrep(*_MATCH, *options, *arguments, "-") as rg, ThreadPoolExecutor(1) as feeder:
        fed = feeder.submit(feed, rg)
        matches = list(_matches(rg))
        fed.result()
    return matches


def _matches(rg: "Popen[bytes]") -> Iterator[Match]:
    for line in rg.stdout or ():
        if line.startswith(b'{"type":"match"') and "text" in (match := json.loads(line)["data"])["lines"]:
            yield match


def _path_of(match: Match) -> Path:
    return Path(match["path"].get("text") or os.fsdecode(base64.b64decode(match["path"]["bytes"])))


@contextmanager
def _ripgrep(*arguments: str, cancelled: threading.Event | None = None) -> Iterator["Popen[bytes]"]:
    def watch() -> None:
        while cancelled and process.poll() is None:
            if cancelled.wait(0.05):
                process.kill()
                return

    with start_process([_program(), "--no-config", *arguments], stdin=PIPE) as process:
        if cancelled:
            threading.Thread(target=watch, daemon=True).start()
        try:
            yield process
        finally:
            process.kill()


@cache
def _program() -> str:
    """The copy that came with Lathe."""
    folders = [sys.prefix, sysconfig.get_path("scripts"), str(Path(sys.executable).parent), *os.get_exec_path()]
    # Whole paths, because on Windows a search by name starts in the current folder.
    for program in (Path(folder, "rg.exe" if sys.platform == "win32" else "rg") for folder in folders):
        if program.is_absolute() and shutil.which(str(program)):
            return str(program)
    raise ToolError("ripgrep is missing. Ask the user to install Lathe again.")
