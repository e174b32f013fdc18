"""Reading a file, and searching inside files."""

from pathlib import Path
from typing import Annotated

import lathe
from lathe import Context, Document, Image, Picture, Read, ResolvedPath, Result, ToolError, tool
from lathe_tools.files._paths import HERE, must_exist
from lathe_tools.files._search import FileSearch


@tool(effects=lambda path: [Read(path)])
def read_file(
    context: Context,
    path: ResolvedPath,
    start: Annotated[int, "First line"] = 1,
    stop: Annotated[int, "Last line"] = -1,
    pages: Annotated[str, "Of a PDF or slides, such as 2-4"] = "",
) -> str | Result:
    """Read a file: text, PDF, Word, Excel, slides, mail or a picture."""
    must_exist(path, context)
    cancelled = context.scope.cancelled
    if start not in (0, 1) or stop not in (0, -1):
        return lathe.read_lines(path, start, stop, pages=pages, cancelled=cancelled)
    try:
        parts = lathe.load_attachment(path, pages=pages, cancelled=cancelled)
    except lathe.TextTooLarge as error:
        raise ToolError(f"{error} Give start and stop, such as start=-100 for the end.") from None
    text = "".join(part.text for part in parts if isinstance(part, Document))
    views = tuple(Image(part.base64, part.media_type) for part in parts if isinstance(part, Picture))
    return Result(text or f"{path.name} is a picture.", views=views) if views else text


def _search_effects(path: Path) -> list[Read]:
    if path == path.parent:
        raise ToolError("The file system's root cannot be searched. Give a smaller folder.")
    return [Read(path)]


@tool(effects=_search_effects)
def search_files(
    context: Context, patterns: Annotated[list[str], "Words or regular expressions"], path: ResolvedPath = HERE
) -> str:
    """Find text inside files."""
    if not any(patterns):
        raise ToolError('Give something to search for, such as ["TODO"].')
    must_exist(path, context)
    if not (path.is_dir() or path.is_file()):
        raise ToolError(f"{context.workspace.name(path)} is a device, pipe or socket, not a file.")
    return FileSearch(path, context).run([pattern for pattern in patterns if pattern])
