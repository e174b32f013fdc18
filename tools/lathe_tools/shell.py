"""Running programs."""

from typing import Annotated

from lathe import Context, Result, Run, ToolError, tool
from lathe_tools._git import Command, git_effect, run_git
from lathe_tools._outcome import outcome


def _effects(context: Context, name: str, arguments: list[str], network: bool) -> list[Run]:
    if not name.strip():
        raise ToolError("Give the name of a program.")
    return [Run((name, *arguments), context.workspace.current, network=network)]


@tool(effects=_effects)
async def run_command(
    context: Context,
    name: Annotated[str, "The program, such as ls"],
    arguments: list[str] = [],  # noqa: B006 (never changed)
    timeout: Annotated[float, "Seconds"] = 0,
    network: bool = False,
) -> Result:
    """Run a program. There is no shell, so no pipes or wildcards."""
    (run,) = _effects(context, name, arguments, network)
    return outcome(await context.programs.run(run, timeout=max(timeout, 0), on_output=context.progress))


def which(context: Context, name: str) -> str:
    """Find where a program is installed."""
    if "/" in name or "\\" in name:
        raise ToolError("Give only a program's name, not a path.")
    return str(context.programs.find(name) or f"{name} is not installed.")


@tool(effects=lambda context, command, arguments: [git_effect(command, arguments, context.workspace.current)])
async def git(context: Context, command: Command, arguments: list[str] = []) -> Result:  # noqa: B006
    """Run a git command."""
    return outcome(await run_git(git_effect(command, arguments, context.workspace.current), context))
