"""What a turn inherits as it starts: leave to read its attached tables, and word of what the user has undone."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lathe.agent.permissions.patterns import has_wildcard
from lathe.app import App
from lathe.core.context import Workspace
from lathe.core.events import Aside, Event, Prompt
from lathe.core.messages import Document
from lathe.core.rules import Grant, Rule
from lathe.store.setup import Setup
from lathe.tables.schema import is_table

MOST_NAMED = 20


def with_local_tools(app: App, setup: Setup, model: str | None) -> Setup:
    """Groups that are on by default are on for a local model only. The user never chose them for a provider."""
    chosen = tuple(name for name in setup.tools if name not in setup.local_tools)
    tools = (*chosen, *setup.local_tools) if setup.local_tools and not app.models.remote_host(model) else chosen
    return setup if {*tools} == {*setup.tools} else replace(setup, tools=tools)


def allow_attached_tables(app: App, chat_id: str, prompt: Prompt) -> None:
    """A table is queried where it lies. The user chose it, so that does not ask again."""
    paths = [str(Path(it.path).resolve()) for it in prompt.attached if isinstance(it, Document) and is_table(it.path)]
    rules = [
        Rule("allow", tool=tool, effect="read", path=it)
        for it in paths
        if not has_wildcard(it)
        for tool in ("query_table", "look_in_folder")
    ]
    app.control.grants.grant(chat_id, [Grant(rule, False) for rule in rules])


def undo_aside(app: App, events: Sequence[Event], workspace: Workspace) -> Aside | None:
    """Tells the model, once, that changes which it remembers making are gone."""
    told = "\n".join(event.text for event in events if isinstance(event, Aside))
    prompts = [event for event in events if isinstance(event, Prompt)][:-1]
    undone = app.control.undone_files(prompt.id for prompt in prompts)
    lines = []
    for number, prompt in enumerate(prompts, 1):
        if paths := undone.get(prompt.id):
            names = ", ".join(map(workspace.name, paths[:MOST_NAMED])) + ", …" * (len(paths) > MOST_NAMED)
            lines.append(f"[The user has undone the changes that request {number} made to {names}.]")
    return Aside("\n".join(new)) if (new := [line for line in lines if line not in told]) else None
