"""Working out a file's new text, in the file's own encoding and line ends."""

import difflib
import re
from dataclasses import dataclass
from pathlib import Path

from lathe import Diff, TextFile, ToolError, read_text_file

LONGEST_COMPARED = 5000
"""In lines. Past this, matching lines up could take minutes, so a diff shows the changed stretch whole."""

_LINE_END = r"(?:\r\n|\n|\r(?!\n))"


@dataclass(frozen=True, slots=True)
class FileEdit:
    """A planned change to a text file: what it holds, and what it will."""

    name: str
    old: TextFile
    text: str

    @property
    def data(self) -> bytes:
        return self.old.encode(self.text)

    @property
    def diff(self) -> Diff:
        old, new = _lines(self.old.text), _lines(self.text)
        if max(len(old), len(new)) <= LONGEST_COMPARED:
            return Diff("\n".join(difflib.unified_diff(old, new, self.name, self.name, lineterm="")))
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        removed, added = old[start : len(old) - end], new[start : len(new) - end]
        header = f"--- {self.name}\n+++ {self.name}\n@@ -{start + 1},{len(removed)} +{start + 1},{len(added)} @@"
        return Diff("\n".join([header, *(f"-{line}" for line in removed), *(f"+{line}" for line in added)]))


def rewritten(path: Path, content: str) -> FileEdit:
    old = read_text_file(path) if path.exists() else TextFile()
    return FileEdit(path.name, old, _with_line_ends(content.removeprefix("\ufeff") if old.mark else content, old.text))


def edited(path: Path, before: str, after: str, expected_count: int) -> FileEdit:
    """A line end in ``before`` matches any kind of line end."""
    if not before:
        raise ToolError("`before` is empty. Give the exact text to replace.")
    old = read_text_file(path)
    pattern = _LINE_END.join(map(re.escape, re.split(_LINE_END, before)))
    usual = _with_line_ends(after, old.text)
    text, count = re.subn(pattern, lambda match: _with_line_ends(usual, match[0]), old.text)
    if count == 0:
        raise ToolError(f"Found 0 matches, expected {expected_count}. Read the file and copy the text exactly.")
    if count != expected_count:
        raise ToolError(
            f"Found {count} match{'es' * (count != 1)}, expected {expected_count}. "
            f"Put more of the surrounding text in `before`, or set expected_count to {count}."
        )
    return FileEdit(path.name, old, text)


def _with_line_ends(text: str, like: str) -> str:
    end = re.search(_LINE_END, like)
    return re.sub(_LINE_END, end[0], text) if end else text


def _lines(text: str) -> list[str]:
    """Not ``splitlines``, which would pass other control characters off as line ends."""
    lines = re.split(_LINE_END, text)
    return lines if lines[-1] else lines[:-1]


def _shared(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(old), len(new)))
