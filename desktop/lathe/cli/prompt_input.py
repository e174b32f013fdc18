"""A prompt from the command line: what was typed, what was piped in, and what was attached."""

import asyncio
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import click

from lathe.app.chats.attachments import load_attachments
from lathe.cli.terminal import is_interactive
from lathe.core.events import Prompt
from lathe.core.messages import Document
from lathe.documents.reader import LARGEST_DOCUMENT
from lathe.system.threads import in_thread

LONGEST_JOINED = 8000
"""In characters. Longer piped text is attached, so that it can be searched if it does not fit the context."""


async def read_prompt(typed: str | None, paths: Sequence[str] = ()) -> Prompt:
    """Its text may be empty."""
    files = await load_attachments(path for path in paths if path != "-")
    text = "" if typed in (None, "-") else str(typed)
    if (not is_interactive() or "-" in (typed, *paths)) and (data := await _standard_input()):
        match piped := await load_attachments([data], "Standard input"):
            case [Document(text=content)] if not text or len(content) <= LONGEST_JOINED:
                text = f"{content.rstrip()}\n\n{text}".lstrip("\n") if text else content
            case _:
                files += piped
    return Prompt(text, files=files)


async def _standard_input() -> bytes:
    """All of it, however slow the program that writes it. One byte past the limit is enough for a refusal."""

    def read() -> bytes:
        data = bytearray()
        # Not sys.stdin.buffer: a thread left waiting in it at Ctrl-C holds a lock that Python needs to exit.
        with suppress(AttributeError, OSError):  # there is none
            while len(data) <= LARGEST_DOCUMENT and (block := os.read(sys.stdin.fileno(), 1 << 20)):
                data += block
        return bytes(data)

    hint = asyncio.get_running_loop().call_later(5, lambda: click.echo("Waiting for standard input to end.", err=True))
    try:
        return await in_thread(read)
    finally:
        hint.cancel()
