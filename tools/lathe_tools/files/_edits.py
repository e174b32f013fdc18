"""Working out a file's new text, in the file's own encoding and line ends."""

import csv
import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import lathe
from lathe import Diff, TextFile, ToolError, read_text_file
from lathe_tools.files._word import WordFile

LONGEST_COMPARED = 5000
"""In lines. Past this, matching lines up could take minutes, so a diff shows the changed stretch whole."""
MOST_ECHOED = 12
"""Changed lines in a result."""

_NOT_WRITABLE = {
    ".pdf",
    ".doc",
    ".xls",
    ".ppt",
    ".pptx",
    ".odt",
    ".ods",
    ".odp",
    ".epub",
    ".png",
    ".jpg",
    ".jpeg",
    ".zip",
}
_BULLET = re.compile(r"\s*[-*+•] +(?:\[[ xX]\] +)?")
_LINE_END = r"(?:\r\n|\n|\r(?!\n))"


@dataclass(frozen=True, slots=True)
class FileEdit:
    """A change to one file, worked out but not yet written."""

    name: str
    old: str
    text: str
    encode: Callable[[str], bytes]

    @property
    def data(self) -> bytes:
        return self.encode(self.text)

    @property
    def summary(self) -> str:
        changed = [line[:200] for line in self.diff.diff.split("\n")[2:] if line[:1] in "+-"]
        return "\n".join(changed[:MOST_ECHOED] + ["…"] * (len(changed) > MOST_ECHOED))

    @property
    def diff(self) -> Diff:
        old, new = _lines(self.old), _lines(self.text)
        if max(len(old), len(new)) <= LONGEST_COMPARED:
            return Diff("\n".join(difflib.unified_diff(old, new, self.name, self.name, lineterm="")))
        start = _shared(old, new)
        end = _shared(old[start:][::-1], new[start:][::-1])
        removed, added = old[start : len(old) - end], new[start : len(new) - end]
        header = f"--- {self.name}\n+++ {self.name}\n@@ -{start + 1},{len(removed)} +{start + 1},{len(added)} @@"
        return Diff("\n".join([header, *(f"-{line}" for line in removed), *(f"+{line}" for line in added)]))


def rewritten(path: Path, content: str) -> FileEdit:
    suffix = path.suffix.lower()
    if suffix in (".docx", ".xlsx"):
        old_text = lathe.read_document(path) if path.is_file() and path.stat().st_size else ""
        return FileEdit(path.name, old_text, content, lathe.docx_bytes if suffix == ".docx" else lathe.xlsx_bytes)
    if suffix in _NOT_WRITABLE:
        raise ToolError(f"A {suffix} file cannot be written. Use .docx, .xlsx, or a text format such as .txt or .csv.")
    old = read_text_file(path) if path.exists() else TextFile()
    text = _with_line_ends(content.removeprefix("\ufeff") if old.mark else content, old.text)
    return FileEdit(path.name, old.text, text, old.encode)


def edited(path: Path, before: str, after: str, expected_count: int) -> FileEdit:
    """A line end in ``before`` matches any kind. If that finds nothing, so does any other white space."""
    if not before:
        raise ToolError("`before` is empty. Give the exact text to replace.")
    if before == after:
        raise ToolError("`before` and `after` are the same, so nothing would change.")
    old = _opened(path)
    usual = _with_line_ends(after, old.text)
    pattern = _LINE_END.join(map(re.escape, re.split(_LINE_END, before)))
    text, count = re.subn(pattern, lambda match: _with_line_ends(usual, match[0]), old.text)
    if count == 0 and before.strip():
        loose = r"\s+".join(map(re.escape, before.split()))
        text, count = re.subn(loose, lambda match: _spaced_like(match, before, usual), old.text)
    if count == 0:
        raise ToolError(f"Found 0 matches, expected {expected_count}. {_nearest(before, old.text)}")
    if count != expected_count:
        raise ToolError(
            f"Found {count} match{'es' * (count != 1)}, expected {expected_count}. "
            f"Put more of the surrounding text in `before`, or set expected_count to {count}."
        )
    return FileEdit(path.name, old.text, text, old.encode)


def appended(path: Path, text: str) -> FileEdit:
    """New lines follow the file's pattern: they get a list's bullet, and must have a table's number of fields."""
    old, new = _opened(path), _lines(text.strip("\r\n"))
    if not text.strip():
        raise ToolError("`text` is empty. Give the line to add.")
    present = [line for line in _lines(old.text) if line.strip()]
    if present and (bullet := _BULLET.match(present[-1])) and not any(map(_BULLET.match, new)) and len(new) == 1:
        new = [re.sub(r"\[[xX]\]", "[ ]", bullet[0]) + new[0]]
    if present and path.suffix.lower() in (".csv", ".tsv"):
        _check_fields(new, present)
    start = "\n" * (bool(old.text) and old.text[-1] not in "\r\n")
    added = _with_line_ends(start + "".join(f"{line}\n" for line in new), old.text)
    return FileEdit(path.name, old.text, old.text + added, old.encode)


def without_lines(path: Path, wanted: list[str]) -> FileEdit:
    """Each text must be one line of the file, or else part of just one."""
    old = _opened(path)
    lines = re.findall(rf"[^\r\n]*{_LINE_END}|[^\r\n]+", old.text)
    plain, gone = [" ".join(line.split()) for line in lines], set()
    for text in [" ".join(line.split()) for each in wanted for line in _lines(each) if line.strip()]:
        found = [at for at, line in enumerate(plain) if line == text]
        found = found or [at for at, line in enumerate(plain) if text.casefold() in line.casefold()]
        if len(found) != 1:
            advice = "Give the whole line, or use edit_file." if found else _nearest(text, old.text)
            raise ToolError(f"{len(found)} lines hold {text[:80]!r}. {advice}")
        gone.add(found[0])
    if not gone:
        raise ToolError("Give the lines to remove.")
    return FileEdit(path.name, old.text, "".join(it for at, it in enumerate(lines) if at not in gone), old.encode)


def _opened(path: Path) -> TextFile | WordFile:
    if path.suffix.lower() == ".xlsx":
        raise ToolError(f"{path.name} is a workbook, which cannot be changed line by line. Tell the user so.")
    return WordFile(path) if path.suffix.lower() == ".docx" else read_text_file(path)


def _spaced_like(match: re.Match[str], before: str, after: str) -> str:
    """``after``, with the file's own white space wherever the model only misquoted that."""
    old, quoted, new = (re.split(r"(\s+)", text) for text in (match[0], before.strip(), after.strip()))
    indents = [(_indent(it), _indent(real)) for it, real in zip(quoted[1::2], old[1::2], strict=True) if "\n" in it]
    line_start = match.string[match.string.rfind("\n", 0, match.start()) + 1 : match.start()]
    real_indent = dict(
        [(before.lstrip("\r\n").removesuffix(before.lstrip()), line_start)] * line_start.isspace() + indents
    )
    pieces: list[str] = []
    for kind, start, stop, first, last in difflib.SequenceMatcher(None, quoted, new, autojunk=False).get_opcodes():
        if kind == "equal":
            pieces += old[start:stop]
            continue
        for piece in new[first:last]:
            indent = _indent(piece)
            pieces.append(piece.removesuffix(indent) + real_indent.get(indent, indent) if "\n" in piece else piece)
    return "".join(pieces)


def _indent(space: str) -> str:
    return space.rpartition("\n")[2]


def _nearest(wanted: str, text: str) -> str:
    lines, size = _lines(text)[:LONGEST_COMPARED], min(wanted.strip().count("\n") + 1, MOST_ECHOED)
    stretches = ["\n".join(lines[at : at + size])[:500] for at in range(len(lines))]
    close = difflib.get_close_matches(wanted[:500], stretches, 1, 0.4)
    return f"The nearest text is:\n{close[0]}" if close else "Read the file and copy the text exactly."


def _check_fields(new: list[str], present: list[str]) -> None:
    delimiter = max("\t;,|", key=lambda it: (it in present[0], present[-1].count(it)))
    usual, *rows = csv.reader([present[-1], *new], delimiter=delimiter)
    if any(len(row) != len(usual) for row in rows):
        raise ToolError(f"A row of this table has {len(usual)} fields, such as:\n{present[0]}\n{present[-1]}")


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
