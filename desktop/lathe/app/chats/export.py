"""A chat as a file: Markdown to read, JSON to import again."""

import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from pydantic import TypeAdapter

from lathe.agent.context.history import split_turns, to_messages
from lathe.app import App
from lathe.app.chats.chat import Chat
from lathe.core.errors import LatheError
from lathe.core.events import Cut, Error, Event, Lookup, Prompt, ToolResult, Trace, Transient, from_json, to_json
from lathe.core.messages import Call, Document, Text, Thinking, new_id
from lathe.store.events import EventStore
from lathe.store.setup import Setup

FORMAT = "lathe-chat"
VERSION = 2
LARGEST_FILE = 200 * 10**6


def export_json(app: App, chat: Chat) -> str:
    """``events`` is the branch that is shown, ``other_events`` the other turns, and ``parents`` how they all join."""
    tree, store = chat.tree(), EventStore(app.database)
    shown = [node.number for node in tree.branch()]
    data = {
        "format": FORMAT,
        "version": VERSION,
        "title": chat.title,
        "setup": json.loads(chat.setup.to_json()),
        "events": list(map(to_json, store.read(shown))),
        "other_events": list(map(to_json, store.read(sorted(tree.nodes.keys() - shown)))),
        "parents": {node.id: node.parent and tree.nodes[node.parent].id for node in tree.nodes.values()},
    }
    return json.dumps(data, ensure_ascii=False, indent=1)


def export_markdown(chat: Chat) -> str:
    """The branch that is shown. Replies keep their formatting. Everything else is fenced, so that it stays text."""
    blocks = [f"# {_inline(chat.title)}"]
    for turn in chat.turns(0, chat.turn_count):
        results = {event.id: event.result for event in turn if isinstance(event, ToolResult)}
        for event in turn:
            if isinstance(event, Prompt):
                blocks += ["## You", _fenced(event.text)]
                for file in event.attached:
                    text = f":\n\n{_fenced(file.text)}" if isinstance(file, Document) else ", a picture."
                    blocks.append(f"Attached {_inline(file.name)}{text}")
                blocks.append("## Assistant")
            elif isinstance(event, Text):
                blocks.append(_reply(event.text.strip()))
            elif isinstance(event, Thinking):
                blocks.append(f"Thinking:\n\n{_fenced(event.text.strip())}")
            elif isinstance(event, Call):
                arguments = json.dumps(event.arguments, ensure_ascii=False, indent=2)
                blocks.append(f"Called {_inline(event.name)}:\n\n{_fenced(arguments, 'json')}")
                if event.id in results:
                    blocks.append(_fenced(results[event.id].text))
            elif isinstance(event, Error):
                blocks.append(f"Error: {_inline(event.message)}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def import_json(app: App, path: Path) -> Chat:
    """A file may come from anyone, so it chooses no model, tools or folder: those are a new chat's."""
    try:
        if not path.is_file() or path.stat().st_size > LARGEST_FILE:
            raise LatheError(f"{path.name} must be a file of at most {LARGEST_FILE // 10**6} MB.")
        data = json.loads(path.read_bytes())
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise LatheError(f"{path.name} is not a chat exported from Lathe as JSON.")
        if data["version"] > VERSION:
            raise LatheError(f"{path.name} was exported by a newer Lathe. Update Lathe to import it.")
        title, system = str(data["title"]), TypeAdapter(Setup).validate_python(data["setup"]).system
        events, parents, head = _turns(data)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, AssertionError, RecursionError) as error:
        raise LatheError(f"Cannot import {path.name}: {type(error).__name__}: {error}") from None
    return app.chats.add(title, app.chats.fresh_setup(system=system, local_tools=()), events, parents, head)


def _turns(data: dict[str, Any]) -> tuple[list[Event], dict[str, str | None], str]:
    """As ``ChatManager.add`` takes them. Ids are new, since a turn's file changes stay with the chat that made them.

    Nothing in the file counts as the user's consent: not the path of an attachment, nor the host of a lookup.
    """
    shown, others = (split_turns(map(_checked, part)) for part in (data["events"], data.get("other_events", ())))
    turns = {turn[0].id: turn for turn in (*others, *shown) if isinstance(turn[0], Prompt)}
    if len(turns) != len(shown) + len(others):
        raise ValueError("two turns have the same id")
    ids = list(turns)
    links = data["parents"] if others else dict(zip(ids, [None, *ids], strict=False))
    if links.keys() != turns.keys():
        raise ValueError("the parents do not match the turns")
    events: list[Event] = []
    renamed: dict[str, str] = {}
    parents: dict[str, str | None] = {}
    for old, parent in links.items():
        prompt, *rest = turns[old]
        assert isinstance(prompt, Prompt)
        to_messages(turns[old])
        parents[new := new_id()] = None if parent is None else renamed[parent]
        renamed[old] = new
        files = tuple(replace(it, path="") if isinstance(it, Document) else it for it in prompt.files)
        events.append(replace(prompt, id=new, files=files))
        rest = [replace(it, host=None) if isinstance(it, Lookup) else it for it in rest]
        events += [replace(it, last_turn=renamed.get(it.last_turn or "")) if isinstance(it, Cut) else it for it in rest]
    return events, parents, renamed[ids[-1]] if ids else ""


def _checked(data: dict[str, Any]) -> Event:
    event = from_json(data)
    if isinstance(event, Transient | Trace):
        raise ValueError(f"a chat holds no {event.type} events")
    kind: type = type(event)
    _adapter(kind).dump_python(event, warnings="error")  # fails on a field of the wrong type
    return event


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _reply(text: str) -> str:
    """Markdown as it is, unless a viewer would run or fetch something in it, or it would swallow what follows."""
    tokens = MarkdownIt().parse(f"{text}\n\n# Next")
    kinds = {part.type for token in tokens for part in (token, *(token.children or ()))}
    harmless = tokens[-1].type == "heading_close" and not kinds & {"html_block", "html_inline", "image"}
    return text if harmless else _fenced(text, "markdown")


def _fenced(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _inline(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#&!~|])", r"\\\1", " ".join(text.split()))
