"""Reading a file, and searching inside files."""

import io
from pathlib import Path
from typing import Annotated

from lathe import Context, Read, ResolvedPath, ToolError, read_document, tool
from lathe_tools.files._paths import HERE, must_exist
from lathe_tools.files._search import MOST_MATCHES, search


@tool(effects=lambda path: [Read(path)])
def read_file(
    context: Context,
    path: ResolvedPath,
    start: Annotated[int, "First line"] = 1,
    stop: Annotated[int, "Last line"] = -1,
) -> str:
    """Read a text file or PDF."""
    must_exist(path, context)
    text = read_document(path)
    if start in (0, 1) and stop in (0, -1):
        return text
    lines = io.StringIO(text).readlines()
    first = max(start - 1 if start >= 0 else len(lines) + start, 0)
    last = stop if stop > 0 else len(lines) + min(stop + 1, 0)
    if first >= min(last, len(lines)):
        raise ToolError(f"No lines from {start} to {stop}. The file has lines 1 to {len(lines)}.")
    return "".join(lines[first:last])


def _search_effects(path: Path) -> list[Read]:
    if path == path.parent:
        raise ToolError("The file system's root cannot be searched. Give a smaller folder.")
    return [Read(path)]


@tool(effects=_search_effects)
async def search_files(
    context: Context, patterns: Annotated[list[str], "Words or regular expressions"], path: ResolvedPath = HERE
) -> str:
    """Find text inside files."""
    if not any(patterns):
        raise ToolError('Give something to search for, such as ["TODO"].')
    must_exist(path, context)
    if not (path.is_dir() or path.is_file()):
        raise ToolError(f"{context.workspace.name(path)} is a device, pipe or socket, not a file.")
    found = await search([pattern for pattern in patterns if pattern], path, context)
    if len(found) > MOST_MATCHES:
        found[MOST_MATCHES] = "[There are more. Narrow the search.]"
    return "\n".join(found) or "No matches."
