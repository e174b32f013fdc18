"""Creating files, and changing their text. Each result gives the changed lines, so that the model sees what it did."""

from pathlib import Path
from typing import Annotated

from lathe import Context, Effect, Read, ResolvedPath, Result, Write, tool
from lathe_tools.files._edits import FileEdit, appended, edited, rewritten, without_lines
from lathe_tools.files._paths import must_exist


def _changes(path: Path) -> list[Effect]:
    return [Read(path), Write(path)]


def _apply(context: Context, path: Path, change: FileEdit) -> Result:
    context.files.write(path, change.data)
    return Result(f"Edited {context.workspace.name(path)}\n{change.summary}".strip(), views=(change.diff,))


@tool(effects=lambda path: [Write(path)], preview=lambda path, content: rewritten(path, content).diff)
def write_file(context: Context, path: ResolvedPath, content: str) -> Result:
    """Create a file, or replace all of its content. A .docx is made from Markdown, and an .xlsx from CSV."""
    change = rewritten(path, content)
    context.files.write(path, change.data)
    return Result(f"Wrote {context.workspace.name(path)}", views=(change.diff,))


@tool(
    effects=_changes,
    preview=lambda path, before, after, expected_count: edited(path, before, after, expected_count).diff,
)
def edit_file(
    context: Context,
    path: ResolvedPath,
    before: Annotated[str, "The exact text to replace"],
    after: Annotated[str, "The new text"],
    expected_count: int = 1,
) -> Result:
    """Replace text in a file."""
    must_exist(path, context)
    return _apply(context, path, edited(path, before, after, expected_count))


@tool(effects=_changes, preview=lambda path, text: appended(path, text).diff)
def append_file(context: Context, path: ResolvedPath, text: Annotated[str, "Only what is new"]) -> Result:
    """Add a line to the end of a file."""
    must_exist(path, context)
    return _apply(context, path, appended(path, text))


@tool(effects=_changes, preview=lambda path, lines: without_lines(path, lines).diff)
def remove_lines(context: Context, path: ResolvedPath, lines: list[str]) -> Result:
    """Remove lines from a file."""
    must_exist(path, context)
    return _apply(context, path, without_lines(path, lines))
