"""Checks on a path argument, with errors that tell the model what to try."""

from difflib import get_close_matches
from pathlib import Path

from lathe import Context, Read, ToolError

HERE = Path()


def is_visible(path: Path, context: Context) -> bool:
    try:
        return context.scope.allowed(Read(path.resolve()))
    except (OSError, RuntimeError):  # a link that leads back to itself
        return False


def must_exist(path: Path, context: Context) -> None:
    if path.exists():
        return
    nearby = path.parent.is_dir() and is_visible(path.parent, context)
    close = get_close_matches(path.name, [child.name for child in path.parent.iterdir()] if nearby else [])
    hints = [context.workspace.name(path.parent / name) for name in close if is_visible(path.parent / name, context)]
    advice = f"Did you mean {hints[0]}?" if hints else "Use list_dir to see what does."
    raise ToolError(f"{context.workspace.name(path)} does not exist. {advice}")


def must_be_folder(path: Path, context: Context) -> None:
    must_exist(path, context)
    if not path.is_dir():
        raise ToolError(f"{context.workspace.name(path)} is a file, not a folder. Use read_file.")
