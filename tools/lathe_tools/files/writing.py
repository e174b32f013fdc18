"""Creating files, and changing their text."""

from typing import Annotated

from lathe import Context, Read, ResolvedPath, Result, Write, tool
from lathe_tools.files._edits import edited, rewritten
from lathe_tools.files._paths import must_exist


@tool(effects=lambda path: [Write(path)], preview=lambda path, content: rewritten(path, content).diff)
def write_file(context: Context, path: ResolvedPath, content: str) -> Result:
    """Create a text file, or replace all of its content."""
    change = rewritten(path, content)
    context.files.write(path, change.data)
    return Result(f"Wrote {context.workspace.name(path)}", views=(change.diff,))


@tool(
    effects=lambda path: [Read(path), Write(path)],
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
    change = edited(path, before, after, expected_count)
    context.files.write(path, change.data)
    return Result(f"Edited {context.workspace.name(path)}", views=(change.diff,))
