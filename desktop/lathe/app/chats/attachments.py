"""Attachments: a whole file as a model should get it, whether the user attaches it or ``read_file`` reads it."""

import os
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from lathe.core.errors import ToolError
from lathe.core.messages import Attachment, Document, Picture
from lathe.documents.kinds import HEAD, HTML, format_named, looks_like_picture
from lathe.documents.model import number_ranges
from lathe.documents.reader import extract, read_document, read_pictures
from lathe.documents.text import read_head
from lathe.system.threads import in_thread

LONGEST_TABLE = 6000
"""In characters. A longer table is described, since a model cannot add up its rows anyway."""
LARGEST_MEASURED = 200_000
"""In bytes. A larger table is taken to be long, unread."""
LARGEST_SOURCE = 20_000
"""In bytes. A smaller web page is likely one being worked on, so it is given as its source."""
MOST_SCANS = 8


def load_attachment(
    source: str | os.PathLike[str] | bytes, name: str = "", *, pages: str = "", cancelled: threading.Event | None = None
) -> list[Attachment]:
    """One ``Document`` or ``Picture``; a PDF's ``Document`` is followed by its scanned pages as pictures.

    Blocks, and raises ``ToolError`` with the cause. ``pages`` is as for ``extract``.
    """
    file = source if isinstance(source, bytes) else Path(source).absolute()
    name = name or (file.name if isinstance(file, Path) else "The file")
    head, path = (read_head(file), str(file)) if isinstance(file, Path) else (file[:HEAD], "")
    if looks_like_picture(head):
        return list(read_pictures(file, name, cancelled=cancelled))
    if isinstance(file, Path):
        if summary := _table_summary(file, cancelled):
            return [Document(name, summary, path)]
        if format_named(name) is HTML and file.stat().st_size <= LARGEST_SOURCE:
            return [Document(name, read_document(file), path)]
    found = extract(file, name, pages=pages, cancelled=cancelled)
    if path and (kind := format_named(name)) and kind.is_source:
        found = replace(found, omissions=(*found.omissions, "For the source, use read_file with start and stop."))
    if not found.text and (found.pages or format_named(name)):
        raise ToolError(f"{name} holds no text.")
    if not (shown := number_ranges(found.scanned[:MOST_SCANS])):
        return [Document(name, found.text, path)]
    text = found.text + f"\n[Only pages {shown} are given as pictures.]" * (len(found.scanned) > MOST_SCANS)
    return [Document(name, text, path), *read_pictures(file, name, pages=shown, cancelled=cancelled)]


async def load_attachments(
    sources: Iterable[str | os.PathLike[str] | bytes | Attachment], name: str = ""
) -> tuple[Attachment, ...]:
    """Off the event loop. Cancelling ends the parsing."""
    loaded: list[Attachment] = []
    cancelled = threading.Event()
    try:
        for it in sources:
            if isinstance(it, Document | Picture):
                loaded.append(it)
            else:
                loaded += await in_thread(partial(load_attachment, it, name, cancelled=cancelled))
    finally:
        cancelled.set()
    return tuple(loaded)


def _table_summary(path: Path, cancelled: threading.Event | None) -> str:
    """Empty for a table that is short enough to give whole, and for any other file."""
    from lathe.tables.schema import is_table

    if not is_table(path):
        return ""
    with suppress(ToolError):  # a database has no text
        if path.stat().st_size <= LARGEST_MEASURED and len(extract(path, cancelled=cancelled).text) <= LONGEST_TABLE:
            return ""
    from lathe.tables.api import describe_table

    with suppress(ToolError):  # its text may still be readable, and if not, the reader says why
        return f"{describe_table(path, cancelled)}\n[Not all rows are shown. query_table reads them all.]"
    return ""
