"""``lathe ask``."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from lathe.cli.support import with_app
from lathe.cli.turn_flags import TurnFlags, attachment_option, continue_option, events_option, turn_flags
from lathe.core.approval import one_line
from lathe.core.errors import LatheError

if TYPE_CHECKING:
    from lathe.app import App
    from lathe.app.jobs.batches import Batch

_ONLY_WITH_EACH = {"by_row", "as_csv", "output", "redo"}
_NOT_WITH_EACH = {"attachments", "tools", "functions", "debug", "max_steps", "resume", "job"}
_NOT_WITH_SAVE = {"attachments", "functions", "max_steps", "resume", "schema", "yes", "as_json"}
_QUOTE = "Put the pattern of --each in quotes, so that the shell leaves it whole."


@click.command("ask", context_settings={"allow_extra_args": True})
@click.argument("prompt", required=False)
@attachment_option
@turn_flags
@continue_option
@events_option
@click.option("--schema", metavar="FIELDS", help="Answer in JSON: 'shop, total float', a JSON Schema, or its file.")
@click.option(
    "--each",
    "sources",
    multiple=True,
    type=click.Path(readable=False),
    metavar="GLOB",
    help="One run for each file that matches, or that is in a folder. Repeatable.",
)
@click.option("--rows", "by_row", is_flag=True, help="With --each: one run for each row of those tables.")
@click.option("--csv", "as_csv", is_flag=True, help="With --each: print CSV.")
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="With --each: save a .csv or .xlsx.")
@click.option("--redo", is_flag=True, help="With --each: ask again about items that have not changed.")
@click.option("--save", "job", metavar="NAME", help="Run nothing, and save this as a job for `lathe run`.")
@with_app
async def command(
    app: App,
    prompt: str | None,
    attachments: tuple[str, ...],
    flags: TurnFlags,
    resume: bool,
    as_json: bool,
    schema: str | None,
    sources: tuple[str, ...],
    by_row: bool,
    as_csv: bool,
    output: Path | None,
    redo: bool,
    job: str | None,
) -> int:
    """Send one prompt through the tool loop. What is piped in joins the prompt, or is the prompt."""
    from lathe.app.jobs.schemas import load_schema
    from lathe.cli.prompt_input import read_prompt
    from lathe.cli.turns import TerminalTurns, latest_chat

    _check_usage(click.get_current_context())
    if sources:
        from lathe.cli.approval import approver
        from lathe.cli.each import RowFormat, run_batch

        batch = await _batch(app, prompt, sources, schema, flags, by_row)
        form: RowFormat = "csv" if as_csv else "json" if as_json or schema else "text"
        return int(not await run_batch(batch, approver(flags.yes), form, output, redo=redo))
    if job is not None:
        await _save(app, job, prompt, flags)
        return 0
    turns = TerminalTurns(app, flags, as_json=as_json)
    with turns.reporting():
        wanted = None if schema is None else load_schema(schema)
        request = await read_prompt(prompt, attachments)
        if not (request.text.strip() or (wanted is not None and request.attached)):
            raise LatheError("The prompt is empty.")
        chat = latest_chat(app) if resume else app.chats.new(workspace=".")
        if wanted is not None and not resume and (request.attached or request.text != prompt):
            chat.configure(tools=())  # what to extract from is given, so the folder would only mislead
        await turns.set_up(chat)
        await turns.run(chat, request, wanted)
    return int(turns.failed)


def _check_usage(context: click.Context) -> None:
    """A flag that would have no effect is refused."""
    given = {
        it.name: it.opts[-1]
        for it in context.command.params
        if it.name and context.get_parameter_source(it.name) is ParameterSource.COMMANDLINE
    }
    each = "sources" in given
    if each and (context.args or os.path.isfile(context.params["prompt"] or "")):  # noqa: PTH113  # takes any text
        raise click.UsageError(_QUOTE)
    if context.args:
        raise click.UsageError(f"Got unexpected extra arguments ({' '.join(context.args)}). Put the prompt in quotes.")
    for applies, names, fault in (
        (not each, _ONLY_WITH_EACH, "needs --each"),
        (each, _NOT_WITH_EACH, "does not go with --each"),
        ("job" in given, _NOT_WITH_SAVE, "is not kept by --save"),
        ("as_json" in given, {"as_csv", "output"}, "does not go with --json"),
    ):
        if applies and (wrong := sorted(names & given.keys())):
            raise click.UsageError(f"{given[wrong[0]]} {fault}.")


async def _batch(
    app: App, prompt: str | None, sources: tuple[str, ...], schema: str | None, flags: TurnFlags, by_row: bool
) -> Batch:
    from lathe.app.jobs.schemas import load_schema

    wanted = None if schema is None else load_schema(schema)
    return await app.batches.new(
        await _typed(prompt),
        Path.cwd(),
        sources,
        wanted,
        model=flags.model,
        by_row=by_row,
        system=flags.system or "",
        options=dict(flags.options),
    )


async def _save(app: App, name: str, prompt: str | None, flags: TurnFlags) -> None:
    from lathe.app.jobs.saved import SavedJob
    from lathe.cli.turns import TerminalTurns

    async with app.chats.temporary(app.chats.fresh_setup(workspace=".")) as chat:
        await TerminalTurns(app, flags).set_up(chat)
        app.jobs.save(job := SavedJob(name, await _typed(prompt), chat.setup))
    click.echo(one_line(f"Saved {name}." + f" Its blanks are: {', '.join(job.blanks)}." * bool(job.blanks)))


async def _typed(prompt: str | None) -> str:
    from lathe.cli.prompt_input import read_prompt

    request = await read_prompt(prompt)
    if request.attached:
        raise LatheError("What was piped in would be attached, and --each and --save take no attachments.")
    return request.text
