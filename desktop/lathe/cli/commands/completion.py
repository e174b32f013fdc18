"""``lathe completion``."""

import click
from click.shell_completion import get_completion_class


@click.command("completion")
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the script that sets up Tab completion in a shell.

    \b
    bash, zsh:  eval "$(lathe completion bash)"
    fish:       lathe completion fish | source
    """
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(context.find_root().command, {}, "lathe", "_LATHE_COMPLETE").source())
