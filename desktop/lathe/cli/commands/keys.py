"""``lathe keys``: managing the API keys in the keychain."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from lathe.cli.support import echo_json, echo_table, json_option, with_app
from lathe.core.errors import LatheError

if TYPE_CHECKING:
    from lathe.app import App


@click.group("keys")
def command() -> None:
    """Keep API keys in the system's keychain.

    A key's name is a provider (openai, anthropic, gemini, ollama, or one from settings.toml), huggingface, lathe for
    the local API's token, or host:HOSTNAME for a key that the web tools send to that host.
    """


@command.command("set", context_settings={"allow_extra_args": True})
@click.argument("name")
@with_app
async def set_key(app: App, name: str) -> None:
    """Save a key, typed at a hidden prompt or piped in."""
    from lathe.system.key_names import checked_name

    if click.get_current_context().args:  # click's own message would print the key
        raise click.UsageError("Give only the name. A key on the command line would stay in the shell's history.")
    name = checked_name(name)
    if sys.stdin.isatty():
        key = click.prompt(f"Key for {name}", hide_input=True, err=True)
    else:
        key = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    if notice := app.keychain.set(name, key, or_memory=False):
        click.echo(notice, err=True)
    click.echo(f"Saved the key for {name} in the keychain.")


@command.command("list")
@json_option
@with_app
async def list_keys(app: App, as_json: bool) -> None:
    """Show which keys are set, and where. The keys themselves are never shown."""
    from lathe.system.key_names import variable_for

    rows = [(name, app.keychain.source(name), variable_for(name)) for name in app.models.providers.key_names()]
    if as_json:
        echo_json([{"name": name, "source": source, "variable": variable} for name, source, variable in rows])
    elif rows:
        echo_table(["Name", "Source", "Environment variable"], rows)
    else:
        click.echo("No keys are set. Add one with: lathe keys set NAME")


@command.command("remove")
@click.argument("name")
@with_app
async def remove_key(app: App, name: str) -> None:
    """Delete a key from the keychain."""
    from lathe.system.key_names import checked_name, variable_for

    name = checked_name(name)
    removed = app.keychain.remove(name)
    remark = f" {variable_for(name)} is still set in the environment." if app.keychain.source(name) else ""
    if not removed:
        raise LatheError(f"The keychain holds no key for {name}.{remark}")
    click.echo(f"Removed the key for {name}.{remark}")
