"""A journalled change, as text to review."""

import difflib

from lathe.core.errors import LatheError
from lathe.documents.text import decode_text
from lathe.store.undo.file_states import LARGEST_DIFFED, Copies, FileState, unchanged
from lathe.store.undo.review import Change

MOST_LINES = 20_000


def diff_of(change: Change, copies: Copies) -> str:
    """A unified diff from before the turn to after it, or a sentence if there can be none."""
    before, after = change.before, change.after
    if change.source and unchanged(before, after):
        return f"Moved from {change.source}"
    old, new = _lines(before, copies), _lines(after, copies)
    if old is not None and new is not None:
        names = str(change.source or change.path), str(change.path)
        if diff := "\n".join(difflib.unified_diff(old, new, *names, lineterm="")):
            return diff
        if before and after and before.content != after.content:
            return "Only the line ends or the encoding changed."
    return f"Before: {_describe(before, copies)}\nAfter: {_describe(after, copies)}"


def _lines(state: FileState | None, copies: Copies) -> list[str] | None:
    if state is None:
        return []
    if state.kind != "file" or (copies.size(state.content) or 0) > LARGEST_DIFFED:
        return None
    try:
        lines = decode_text(copies.read(state.content), "").text.splitlines()
    except LatheError:  # binary, or too large to have been copied
        return None
    return lines if len(lines) <= MOST_LINES else None


def _describe(state: FileState | None, copies: Copies) -> str:
    if state is None:
        return "nothing"
    if state.kind == "file":
        size = state.size if state.mtime_ns else copies.size(state.content)
        return f"{'a large file' if size is None else f'a file of {size:,} bytes'}, mode {state.mode:o}"
    return {"folder": "a folder", "link": f"a link to {state.content}", "other": "something that undo does not cover"}[
        state.kind
    ]
