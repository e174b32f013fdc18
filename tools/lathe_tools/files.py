"""The file tools: reading, writing, editing, listing and searching files."""

import io
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Annotated

from lathe import Context, Read, ResolvedPath, Result, ToolError, Write, read_document, tool
from lathe_tools._edits import edited, rewritten
from lathe_tools._search import MOST_MATCHES, search

MOST_ENTRIES = 1000
_HERE = Path()


@tool(effects=lambda path: [Read(path)])
def read_file(
    context: Context,
    path: ResolvedPath,
    start: Annotated[int, "First line"] = 1,
    stop: Annotated[int, "Last line"] = -1,
) -> str:
    """Read a text file or PDF."""
    _must_exist(path, context)
    text = read_document(path)
    if start in (0, 1) and stop in (0, -1):
        return text
    lines = io.StringIO(text).readlines()
    first = max(start - 1 if start >= 0 else len(lines) + start, 0)
    last = stop if stop > 0 else len(lines) + min(stop + 1, 0)
    if first >= min(last, len(lines)):
        raise ToolError(f"No lines from {start} to {stop}. The file has lines 1 to {len(lines)}.")
    return "".join(lines[first:last])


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
    _must_exist(path, context)
    change = edited(path, before, after, expected_count)
    context.files.write(path, change.data)
    return Result(f"Edited {context.workspace.name(path)}", views=(change.diff,))


@tool(effects=lambda path: [Read(path)])
def list_dir(context: Context, path: ResolvedPath = _HERE) -> str:
    """List the files in a folder."""
    _must_be_folder(path, context)
    children = sorted(path.iterdir(), key=lambda child: child.name.casefold())
    visible = islice((child for child in children if _visible(child, context)), MOST_ENTRIES + 1)
    shown = [child.name + "/" * child.is_dir() for child in visible]
    if len(shown) > MOST_ENTRIES:
        shown[MOST_ENTRIES] = f"[Only the first {MOST_ENTRIES} are listed.]"
    return "\n".join(shown) or "The folder is empty."


@tool(effects=lambda path: [Write(path)])
def make_dir(context: Context, path: ResolvedPath) -> str:
    """Create a folder."""
    if path.exists() and not path.is_dir():
        raise ToolError(f"{context.workspace.name(path)} is a file. Choose another name.")
    context.files.make_dir(path)
    return f"Created {context.workspace.name(path)}"


@tool(effects=lambda path: [Read(path)])
def change_dir(context: Context, path: ResolvedPath) -> str:
    """Change the current folder."""
    _must_be_folder(path, context)
    context.workspace.current = path
    return str(path)


def current_dir(context: Context) -> str:
    """Get the current folder."""
    return str(context.workspace.current)


def _search_effects(path: Path) -> list[Read]:
    if path == path.parent:
        raise ToolError("The file system's root cannot be searched. Give a smaller folder.")
    return [Read(path)]


@tool(effects=_search_effects)
async def search_files(
    context: Context, patterns: Annotated[list[str], "Words or regular expressions"], path: ResolvedPath = _HERE
) -> str:
    """Find text inside files."""
    if not any(patterns):
        raise ToolError('Give something to search for, such as ["TODO"].')
    _must_exist(path, context)
    if not (path.is_dir() or path.is_file()):
        raise ToolError(f"{context.workspace.name(path)} is a device, pipe or socket, not a file.")
    found = await search([pattern for pattern in patterns if pattern], path, context)
    if len(found) > MOST_MATCHES:
        found[MOST_MATCHES] = "[There are more. Narrow the search.]"
    return "\n".join(found) or "No matches."


def _visible(path: Path, context: Context) -> bool:
    try:
        return context.scope.allowed(Read(path.resolve()))
    except (OSError, RuntimeError):  # a link that leads back to itself
        return False


def _must_exist(path: Path, context: Context) -> None:
    if path.exists():
        return
    nearby = path.parent.is_dir() and _visible(path.parent, context)
    close = get_close_matches(path.name, [child.name for child in path.parent.iterdir()] if nearby else [])
    hints = [context.workspace.name(path.parent / name) for name in close if _visible(path.parent / name, context)]
    advice = f"Did you mean {hints[0]}?" if hints else "Use list_dir to see what does."
    raise ToolError(f"{context.workspace.name(path)} does not exist. {advice}")


def _must_be_folder(path: Path, context: Context) -> None:
    _must_exist(path, context)
    if not path.is_dir():
        raise ToolError(f"{context.workspace.name(path)} is a file, not a folder. Use read_file.")
