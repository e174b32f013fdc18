"""The flags that set up a turn, which ``ask``, ``chat`` and ``run`` share."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import click

from lathe.cli.completion import model_names
from lathe.cli.support import tool_options, yes_option


@dataclass(frozen=True, slots=True)
class TurnFlags:
    model: str | None
    system: str | None
    tools: tuple[str, ...]
    functions: tuple[str, ...]
    debug: bool
    options: tuple[tuple[str, str], ...]
    max_steps: int | None
    yes: bool


attachment_option = click.option(
    "-a",
    "--attachment",
    "attachments",
    multiple=True,
    type=click.Path(readable=False, allow_dash=True),
    metavar="FILE",
    help="A document, table or picture. Repeatable.",
)
continue_option = click.option("-c", "--continue", "resume", is_flag=True, help="Continue the latest chat.")
events_option = click.option("--json", "as_json", is_flag=True, help="Print one event a line.")
_OPTIONS = (
    click.option("-m", "--model", shell_complete=model_names, help="A name, a GGUF path, or provider/model."),
    click.option("-s", "--system", help="The system prompt."),
    tool_options,
    click.option("--td", "--tools-debug", "debug", is_flag=True, help="Show each call and its result."),
    click.option(
        "-o", "--option", "options", type=(str, str), multiple=True, metavar="KEY VALUE", help="Such as temperature 0."
    ),
    click.option("--max-steps", type=click.IntRange(min=1), help="How many replies may call tools."),
    yes_option,
)


def turn_flags(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags to a command, which gets them as its argument ``flags``."""

    @functools.wraps(function)
    def command(**given: Any) -> None:
        flags = TurnFlags(**{field.name: given.pop(field.name) for field in fields(TurnFlags)})
        function(flags=flags, **given)

    decorated: Callable[..., None] = command
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
