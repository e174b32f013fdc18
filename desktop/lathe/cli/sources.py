"""What ``lathe plugins`` and ``lathe mcp`` share."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from lathe.cli.support import echo_json, echo_table, with_app
from lathe.core.errors import LatheError
from lathe.core.escaping import printable, revealed

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.plugins.source import Source

consent_option = click.option("--yes", is_flag=True, help="Go ahead without asking.")


def agree(what: str, action: str, yes: bool) -> None:
    """Show what is about to happen. Raises unless the user agrees."""
    click.echo(revealed(what))
    if yes:
        return
    if not sys.stdin.isatty():
        raise LatheError("Nothing was changed. There is no terminal to ask in: add --yes to go ahead.")
    click.confirm(f"{action}?", abort=True)


def report(app: App, sources: list[Source]) -> int:
    """Say how starting went. Returns the exit status."""
    for source in sources:
        contents = app.tools.offered(source)
        if source.state == "failed":
            lines = [f"{source.name} was added, but failed: {source.problem}", *source.log.splitlines()[-10:]]
        else:
            lines = [f"{source.name}: {', '.join(contents.names) or source.state}", *contents.notes]
        click.echo(printable("\n  ".join(lines)), err=source.state == "failed")
    return int(any(source.state == "failed" for source in sources))


async def show_sources(app: App, sources: list[Source], as_json: bool, empty: str) -> None:
    app.tools.sources.config.load()  # a damaged record is an error here, not an empty list
    await app.tools.start(sources)
    rows = [
        {
            "name": source.name,
            "kind": source.kind,
            "source": source.origin,
            "state": source.state,
            "tools": app.tools.offered(source).names,
            "problem": source.problem or None,
            "notes": app.tools.offered(source).notes,
            "log": source.log,
        }
        for source in sources
    ]
    if as_json:
        echo_json(rows)
    elif not sources:
        click.echo(printable(empty))
    else:
        echo_table(["Name", "State", "Tools", "Source", "Notes"], [_row(app, source) for source in sources])


def _row(app: App, source: Source) -> list[object]:
    contents = app.tools.offered(source)
    printed = "It printed something: see its log." if source.log.strip() else ""
    notes = " ".join(filter(None, [source.problem, *contents.notes, printed]))
    return [source.name, source.state, len(contents.names), source.origin, notes]


def add_shared_commands(group: click.Group) -> None:
    @group.command("enable")
    @click.argument("name")
    @with_app
    async def enable(app: App, name: str) -> None:
        """Switch one on again."""
        await app.tools.sources.set_enabled(name, True)

    @group.command("disable")
    @click.argument("name")
    @with_app
    async def disable(app: App, name: str) -> None:
        """Keep one, but never start it."""
        await app.tools.sources.set_enabled(name, False)

    @group.command("log")
    @click.argument("name")
    @with_app
    async def log(app: App, name: str) -> None:
        """Start one, and show what it prints."""
        source = app.tools.sources.get(name)
        await source.start()
        click.echo(printable(source.log + source.problem))
