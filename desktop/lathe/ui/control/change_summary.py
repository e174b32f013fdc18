"""A turn's file changes in words, from the journal. No Qt here."""

import re
from collections.abc import Sequence

from lathe.core.call_summary import capitalized, counted, name_files
from lathe.core.escaping import revealed
from lathe.store.undo import Change

_DIFF_HEADER = re.compile(r"\A--- .*\n\+\+\+ .*\n@@ -[01][ ,].*\n|\A--- .*\n\+\+\+ .*\n")
"""It names the file again and, for a change at the file's start, says only that."""


def shown_diff(diff: str) -> str:
    return revealed(_DIFF_HEADER.sub("", diff))


def is_folder(change: Change) -> bool:
    return any(state and state.kind == "folder" for state in (change.before, change.after))


def notable(changes: Sequence[Change]) -> list[Change]:
    """Without the folders that were made or removed only for what is in them, or what went with a deleted folder."""
    parents = {parent for change in changes if not change.gone for parent in change.path.parents}
    return [it for it in changes if it.source or not (it.gone or it.path in parents)]


def summarize_changes(changes: Sequence[Change]) -> str:
    """Such as "Moved 12 pictures to Pictures, created summary.md"."""
    verbs: dict[str, list[Change]] = {}
    for change in notable(changes):
        verbs.setdefault(verb_of(change), []).append(change)
    return capitalized(", ".join(_phrase(verb, alike) for verb, alike in verbs.items()))


def verb_of(change: Change) -> str:
    return "renamed" if change.source and change.source.parent == change.path.parent else change.kind


def _phrase(verb: str, changes: list[Change]) -> str:
    files = name_files([change.source or change.path for change in changes], sum(map(is_folder, changes)))
    if verb == "moved":
        folders = {change.path.parent for change in changes}
        return (
            f"moved {files} to {counted(len(folders), 'folder') if len(folders) > 1 else revealed(folders.pop().name)}"
        )
    if verb == "renamed" and len(changes) == 1:
        return f"renamed {files} to {revealed(changes[0].path.name)}"
    return f"{verb} {files}"
