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
from lathe.core.events import Cut, Error, Event, Prompt, ToolResult, Trace, Transient, from_json, to_json
from lathe.core.messages import Call, Text, Thinking, new_id
from lathe.store.setup import Setup

FORMAT = "lathe-chat"
VERSION = 1
LARGEST_FILE = 200 * 10**6


def export_json(chat: Chat) -> str:
    events = [to_json(event) for turn in chat.turns(0, chat.turn_count) for event in turn]
    setup = json.loads(chat.setup.to_json())
    data = {"format": FORMAT, "version": VERSION, "title": chat.title, "setup": setup, "events": events}
    return json.dumps(data, ensure_ascii=False, indent=1)


def export_markdown(chat: Chat) -> str:
    """Replies keep their formatting. Everything else is fenced, so that it stays text."""
    blocks = [f"# {_inline(chat.title)}"]
    for turn in chat.turns(0, chat.turn_count):
        results = {event.id: event.result for event in turn if isinstance(event, ToolResult)}
        for event in turn:
            if isinstance(event, Prompt):
                blocks += ["## You", _fenced(event.text)]
                blocks += [f"Attached {_inline(name)}:\n\n{_fenced(text)}" for name, text in event.attachments.items()]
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
        events = [event for turn in split_turns(map(_checked, data["events"])) for event in turn]
        to_messages(events, Cut(0, 0))
    except (OSError, ValueError, KeyError, TypeError, AssertionError, RecursionError) as error:
        raise LatheError(f"Cannot import {path.name}: {type(error).__name__}: {error}") from None
    # A turn's id names its file changes, which stay with the chat that made them.
    events = [replace(event, id=new_id()) if isinstance(event, Prompt) else event for event in events]
    return app.chats.add(title, app.chats.fresh_setup(system=system), events)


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
