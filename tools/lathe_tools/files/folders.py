"""Listing, making and entering folders."""

from itertools import islice

from lathe import Context, Read, ResolvedPath, ToolError, Write, tool
from lathe_tools.files._paths import HERE, is_visible, must_be_folder

MOST_ENTRIES = 1000


@tool(effects=lambda path: [Read(path)])
def list_dir(context: Context, path: ResolvedPath = HERE) -> str:
    """List the files in a folder."""
    must_be_folder(path, context)
    children = sorted(path.iterdir(), key=lambda child: child.name.casefold())
    visible = islice((child for child in children if is_visible(child, context)), MOST_ENTRIES + 1)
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
    must_be_folder(path, context)
    context.workspace.current = path
    return str(path)


def current_dir(context: Context) -> str:
    """Get the current folder."""
    return str(context.workspace.current)
