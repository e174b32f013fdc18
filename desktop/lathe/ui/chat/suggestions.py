"""Starter prompts that fit the files in a folder. No Qt here."""

import mimetypes
import os
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lathe.core.call_summary import counted

MOST_ENTRIES = 2000
SUGGESTED = 3
WORTH_SUMMARISING = 1000
"""In bytes."""
_DOCUMENTS = {".pdf", ".docx", ".odt", ".pptx", ".md", ".txt", ".eml", ".epub"}
_TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods"}


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A starter prompt, and the tool groups that it needs."""

    icon: str
    prompt: str
    groups: tuple[str, ...]


GENERAL = (
    Suggestion("folder", "List the files in this folder.", ("files",)),
    Suggestion("edit", "Write a packing list for a weekend away to packing.md.", ("files",)),
    Suggestion("calculator", "What is 1234 * 4346?", ("core",)),
    Suggestion("image", "Show me an HTML page with a bouncing ball on a canvas.", ("display",)),
)


def suggest(folder: Path) -> list[Suggestion]:
    """By the names, dates and sizes of the files directly in it. No file is opened."""
    files = _newest_first(folder)
    documents = [file for file in files if file.suffix.lower() in _DOCUMENTS]
    tables = [file for file in files if file.suffix.lower() in _TABLES]
    pictures = [file for file in files if (mimetypes.guess_type(file.name)[0] or "").startswith("image/")]
    fitting = []
    if long := next((file for file in documents if files[file] >= WORTH_SUMMARISING), None):
        fitting.append(Suggestion("file", f"Summarise {long.name} in five points.", ("files", "search")))
    if tables:
        prompt = f"How many rows does {tables[0].name} have?"
        fitting.append(Suggestion("table", prompt, ("files", "tables")))
    if 1 < len(pictures) < len(files):
        prompt = f"Move the {counted(len(pictures), 'picture')} into a folder called Pictures."
        fitting.append(Suggestion("move", prompt, ("files",)))
    if len(documents) > 1:
        fitting.append(Suggestion("search", "Which documents mention a deadline?", ("files", "search")))
    return [*fitting, *GENERAL[0 if files else 1 :]][:SUGGESTED]


def _newest_first(folder: Path) -> dict[Path, int]:
    """Each with its size."""
    dated = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in islice(entries, MOST_ENTRIES):
            with suppress(OSError):
                if entry.is_file() and not entry.name.startswith((".", "~$")):
                    dated.append((entry.stat().st_mtime, Path(entry), entry.stat().st_size))
    return {path: size for _, path, size in sorted(dated, reverse=True)}
