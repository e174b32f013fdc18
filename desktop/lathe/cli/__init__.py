"""The command line. Each module in ``commands`` holds a ``command`` of its own name."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import click

import lathe
from lathe.cli import commands
from lathe.core.errors import LatheError
from lathe.core.escaping import printable


@dataclass(frozen=True, slots=True)
class FrontEnds:
    """The other front ends, which the command line starts but does not import."""

    open_window: Callable[[], int]
    api_server: Callable[..., Any]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except (LatheError, OSError) as error:
            raise click.ClickException(printable(str(error))) from error


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(lathe.__version__, prog_name="Lathe")
@click.pass_context
def cli(ctx: click.Context) -> None:
    """A local model that gets real work done with tools. With no command, opens the window."""
    if ctx.invoked_subcommand is None:
        ctx.exit(ctx.obj.open_window())
