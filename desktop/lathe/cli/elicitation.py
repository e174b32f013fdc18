"""Answering an MCP server's elicitation in the terminal."""

import asyncio
import json
from typing import Any

import click

from lathe.cli.terminal import choose, is_interactive, read_line
from lathe.core.approval import one_line
from lathe.core.escaping import revealed
from lathe.plugins.mcp.elicitation import Elicitation, ElicitationReply, form_fault, options_of


class TerminalElicitor:
    """One question at a time. With no terminal, it cancels and says so: ``--yes`` cannot fill in a form."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()

    async def __call__(self, request: Elicitation) -> ElicitationReply:
        async with self._turn:
            click.secho(f"\nThe MCP server {request.server} asks:", bold=True, err=True)
            click.echo("\n".join(f"│ {line}" for line in revealed(request.message).split("\n")), err=True)
            if request.url:
                click.echo(f"Address: {one_line(request.url)}", err=True)
            if not is_interactive():
                click.echo("There is no terminal to answer in, so it is cancelled.", err=True)
                return ElicitationReply("cancel")
            try:
                return await _reply(request)
            except EOFError:
                return ElicitationReply("cancel")


async def _reply(request: Elicitation) -> ElicitationReply:
    fields = request.schema.get("properties", {})
    key = await choose({"y": "open it" if request.url else "answer" if fields else "agree", "n": "decline"})
    values: dict[str, Any] = {}
    while key in ("y", "e"):
        if request.url:
            click.launch(request.url)
            return ElicitationReply("accept")
        for name, schema in fields.items():
            values.pop(name, None)
            values |= await _field(name, schema if isinstance(schema, dict) else {}, request.schema)
        key = await choose({"s": "send", "e": "start again", "n": "decline"}) if fields else "s"
    return ElicitationReply("accept", values) if key == "s" else ElicitationReply("decline" if key else "cancel")


async def _field(name: str, schema: dict[str, Any], form: dict[str, Any]) -> dict[str, Any]:
    """Its name and value, or nothing if it is optional and left empty."""
    several = schema.get("type") == "array"
    options = options_of(schema.get("items") if several else schema)
    if description := schema.get("description"):
        click.secho(one_line(str(description)), dim=True, err=True)
    for number, (value, title) in enumerate(options, 1):
        click.echo(f"  {number}. {one_line(title or str(value))}", err=True)
    hints = [
        "y or n" * (schema.get("type") == "boolean"),
        "separate with commas" * several,
        f"default {json.dumps(schema['default'], ensure_ascii=False)}" if "default" in schema else "",
        "optional" * (name not in form.get("required", ())),
    ]
    label = one_line(f"{schema.get('title') or name} ({'; '.join(filter(None, hints))})".removesuffix(" ()"))
    while (text := await read_line(f"{label}: ")) is not None:
        given = {name: schema["default"]} if "default" in schema else {}
        if text and several:
            given = {name: [_value(part.strip(), "string", options) for part in text.split(",")]}
        elif text:
            given = {name: _value(text, schema.get("type"), options)}
        if not (fault := form_fault({**form, "properties": {name: schema}}, given)):
            return given
        click.secho(one_line(fault), fg="red", err=True)
    raise EOFError


def _value(text: str, kind: object, options: list[tuple[Any, str]]) -> Any:
    """Text that is no value of the field stays text, for the check to refuse."""
    if options:
        return {str(number): value for number, (value, _) in enumerate(options, 1)}.get(text, text)
    if kind == "boolean":
        return {"y": True, "yes": True, "n": False, "no": False}.get(text.lower(), text)
    try:
        return json.loads(text, parse_constant=str) if kind in ("integer", "number") else text
    except ValueError:
        return text
