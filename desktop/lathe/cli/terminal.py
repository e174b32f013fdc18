"""Reading a person's answer while the event loop goes on."""

import asyncio
import select
import sys

import click

from lathe.system.threads import in_thread


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


async def read_line(prompt: str) -> str | None:
    """``None`` at the end of input. What was typed before the prompt is dropped: it was not an answer to it."""
    descriptor = sys.stdin.fileno()
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(descriptor, termios.TCIFLUSH)
    click.echo(prompt, nl=False, err=True)
    while not _typed(descriptor):  # a thread left waiting after a stop would take the chat's next message
        await asyncio.sleep(0.02)
    # Not sys.stdin.readline: a thread left waiting in it at Ctrl-C holds a lock that Python needs to exit.
    with open(descriptor, "rb", buffering=0, closefd=False) as raw:
        line = await in_thread(lambda: raw.read(65536))
    return line.decode(sys.stdin.encoding, "replace").strip() if line else None


def _typed(descriptor: int) -> bool:
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.kbhit()
    return bool(select.select([descriptor], [], [], 0)[0])


async def choose(choices: dict[str, str]) -> str | None:
    """The key of one of ``choices``. Enter alone chooses nothing."""
    prompt = "  ".join(f"[{key}] {label}" for key, label in choices.items()) + "\n> "
    while (answer := await read_line(prompt)) is not None:
        if (key := {"yes": "y", "no": "n"}.get(answer.lower(), answer.lower())) in choices:
            return key
    return None
